#include "trace/clip_export.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numeric>

#include "support/json_writer.hpp"
#include "support/sorting.hpp"
#include "trace/own_decoding.hpp"

namespace posewire::suite {
namespace {

// A longer rest is cut to this.
constexpr Word kMostHeldFrames = 300;

// Without the copies that were resent.
std::vector<const LoggedPose*> captures_of(const PoseTrack& track) {
  std::vector<const LoggedPose*> captures;
  for (const LoggedPose& pose : track.poses) {
    if (captures.empty() || is_after(pose.captured, captures.back()->captured))
      captures.push_back(&pose);
  }
  return captures;
}

// A capture's clock jitters and can stall, so this is the median over stretches of it. Games tick
// at round rates.
std::optional<double> rate_of(const PoseTrack& track, Word ticks_a_frame) {
  const std::vector<LoggedPose>& poses = track.poses;
  const std::size_t stretch = poses.size() / 6 + 1;
  std::vector<double> rates;
  for (std::size_t i = stretch; i < poses.size(); ++i) {
    const LoggedPose& first = poses[i - stretch];
    const double rate =
        (poses[i].sent - first.sent) / (poses[i].seconds - first.seconds) / ticks_a_frame;
    if (rate >= kMinRate && rate <= kMaxRate) rates.push_back(rate);
  }
  if (rates.empty()) return std::nullopt;
  const double rate = rates[ascending_order(rates)[rates.size() / 2]];
  return rate < 5 ? rate : std::round(rate);
}

void write_position(JsonWriter& json, const Position& at) {
  json.array(std::array{at.x, at.y, at.z});
}

// JSON Lines has no scales, and wants each parent before its children.
std::string header_of(const SlotRig& rig, const std::vector<int>& order,
                      std::optional<double> rate) {
  const std::vector<Affine> world = placed(rig.skeleton, rig.rest);
  std::string line;
  JsonWriter json(line);
  const auto for_each_joint = [&](std::string_view key, auto write) {
    json.key(key).begin_array();
    for (const int joint : order) write(rig.skeleton.joints[joint], joint);
    json.end_array();
  };
  json.begin_object().member("made_by", "posewire trace");
  if (rate) json.member("rate", *rate);
  if (rig.skeleton.unit) json.member("unit", *rig.skeleton.unit);
  for_each_joint("joints", [&](const Joint& joint, int /*number*/) { json.value(joint.name); });
  for_each_joint("parents", [&](const Joint& joint, int /*number*/) {
    json.value(joint.parent < 0 ? -1 : std::ranges::find(order, joint.parent) - order.begin());
  });
  for_each_joint(
      "rest", [&](const Joint& /*joint*/, int number) { json.array(rig.rest.rotations[number]); });
  if (rig.skeleton.has_offsets) {
    for_each_joint("offsets", [&](const Joint& joint, int number) {
      const double scale = joint.parent < 0 ? 1 : glm::length(world[joint.parent][0]);
      write_position(json, scale * rig.rest.mounts[number][3]);
    });
    for_each_joint("ends", [&](const Joint& joint, int /*number*/) {
      if (joint.end_site) write_position(json, *joint.end_site);
      if (!joint.end_site) json.raw("null");
    });
  }
  json.end_object();
  return line + '\n';
}

}  // namespace

ExportedClip write_clip(const PoseTrack& track, const Table& table, const SlotRig& rig,
                        OutputFile& file) {
  const std::vector<const LoggedPose*> captures = captures_of(track);
  Word step = 0;  // a game may send only on every few ticks
  for (const LoggedPose* pose : captures)
    step = std::gcd(step, pose->captured - captures[0]->captured);
  step = std::max(step, 1U);
  ExportedClip clip{.rate = rate_of(track, step)};
  const std::vector<int>& order = rig.skeleton.parents_first;
  file.write(header_of(rig, order, clip.rate));

  for (std::size_t i = 0; i < captures.size(); ++i) {
    const LoggedPose& pose = *captures[i];
    const bool lasts = i + 1 < captures.size() && captures[i + 1]->follows_on;
    const Word held =
        lasts ? std::min((captures[i + 1]->captured - pose.captured) / step - 1, kMostHeldFrames)
              : 0;
    const Frame frame = rig.posed(rotations_of(table, pose.values));
    for (Word copy = 0; copy <= held; ++copy) {
      std::string line;
      JsonWriter json(line);
      json.begin_object().member("tick", pose.captured + copy * step).member("packet", pose.packet);
      json.key("rotations").begin_array();
      for (const int joint : order) json.array(frame.rotations[joint]);
      json.end_array().end_object();
      file.write(line + '\n');
    }
    clip.frames += 1 + held;
    clip.held += held;
  }
  return clip;
}

}  // namespace posewire::suite
