#include "fit/footage.hpp"

#include <algorithm>
#include <cmath>

#include "posewire/narrowing.hpp"
#include "posewire/record.hpp"
#include "posewire/rotation.hpp"

namespace posewire::suite {
namespace {

Word packed_from(const Rotation& rotation) { return pack(to_floats(to_bits(rotation))); }

// Narrowing drops low bits, so a joint that is still at one width is still at all below it.
int greatest_still_width(Word before, Word after) {
  int width = Width::MaxBits;
  while (width >= Width::MinBits &&
         narrow(before, *Width::Of(width)) != narrow(after, *Width::Of(width))) {
    --width;
  }
  return width;
}

}  // namespace

Footage::Footage(ClipSet& clips, const KeepSearching& poll) : joints_(clips.joints()) {
  const std::size_t joints = clips.facts().names.size();
  std::vector<Word> last(joints);
  std::vector<Rotation> last_rotations;
  std::vector<double> speeds;  // from each frame to the next
  std::vector<double> least_cosine(joints, 2);
  furthest_from_rest_.resize(joints);
  for (Frame frame; clips.next(frame); poll()) {
    if (clips.starts_clip()) {
      clips_.push_back(clips.clip());
      const std::vector<double> keys = clips.clip().timeline->keys();
      ends_.push_back(keys.back());
      require_room_to_keep(frames_.size() + static_cast<std::uint64_t>(keys.back()), joints);
      for (const double key : keys) {
        if (std::abs(key - std::round(key)) > 1e-3)
          other_keys_.push_back({clips.moment().clip, key});
      }
    }
    frames_.push_back(clips.moment());
    for (std::size_t joint = 0; joint < joints; ++joint) {
      const Word word = packed_from(frame.rotations[joint]);
      still_up_to_.push_back(static_cast<std::int8_t>(
          clips.starts_clip() ? Width::MinBits - 1 : greatest_still_width(last[joint], word)));
      last[joint] = word;
      if (!clips.starts_clip())
        speeds.back() += degrees_between(last_rotations[joint], frame.rotations[joint]);
      const double cosine =
          std::abs(dot(frame.rotations[joint], clips.skeleton().joints[joint].rest));
      if (cosine < least_cosine[joint]) furthest_from_rest_[joint] = clips.moment();
      least_cosine[joint] = std::min(least_cosine[joint], cosine);
    }
    speeds.push_back(0);
    last_rotations = frame.rotations;
  }
  // A third of the range goes by time alone, so that nothing is passed over.
  double least_speed = 1;
  for (const double speed : speeds) least_speed += speed / 2 / static_cast<double>(speeds.size());
  starts_ = {0};
  for (const double speed : speeds) starts_.push_back(starts_.back() + least_speed + speed);
  motion_ = clips.facts();
  if (!joints_.is_selection) keep_joints_that_move_vertices();
}

void Footage::keep_joints_that_move_vertices() {
  const std::vector<Joint>& joints = skeleton().joints;
  std::vector<bool> moves_vertex(joints.size());
  for (std::size_t clip = 0; clip < clips_.size(); ++clip) {
    if (clip > 0 && &mesh(clip) == &mesh(clip - 1)) continue;
    const MeshParts& parts = mesh(clip).parts();
    for (const Vertex& vertex : parts.vertices) {
      for (const Vertex::Pull& pull : vertex.pulls) {
        int joint = parts.anchors[pull.anchor].joint;
        if (parts.is_stand_in && vertex.place == Position(0)) joint = joints[joint].parent;
        for (; joint >= 0 && !moves_vertex[joint]; joint = joints[joint].parent)
          moves_vertex[joint] = true;
      }
    }
  }
  const int first = joints_.joints[0];
  std::erase_if(joints_.joints, [&](int joint) { return !moves_vertex[joint]; });
  if (joints_.joints.empty()) joints_.joints = {first};
}

Moment Footage::moment_at(double share) const {
  const double at = std::clamp(share, 0.0, 1.0) * starts_.back();
  const auto start = std::upper_bound(starts_.begin(), starts_.end() - 1, at) - 1;
  const Moment frame = frames_[start - starts_.begin()];
  const double length = std::clamp(ends_[frame.clip] - frame.frame, 0.0, 1.0);
  return {frame.clip, frame.frame + length * (at - start[0]) / (start[1] - start[0])};
}

double Footage::mean_bits(const Table& table, const std::vector<int>& selection) const {
  const int whole = record_bits(table);
  BitCount sum = 0;
  for (std::size_t frame = 0; frame < frames_.size(); ++frame) {
    int delta = kLanes;
    for (std::size_t slot = 0; slot < selection.size(); ++slot) {
      const Width width = table.widths()[slot];
      if (width.bits() > still_up_to(frame, selection[slot])) delta += width.lane_bits();
    }
    sum += frames_[frame].frame == 0 ? whole : std::min(whole, delta);
  }
  return static_cast<double>(sum) / static_cast<double>(frames_.size());
}

Frame Footage::pose(Moment moment) const {
  Frame frame;
  Timeline& timeline = *clips_[moment.clip].timeline;
  // Rounding can put a moment just past the end.
  if (!timeline.pose_at(moment.frame, frame))
    timeline.pose_at(std::max(moment.frame - 1e-3, 0.0), frame);
  return frame;
}

Rotation Footage::shown(std::size_t clip, int joint, const Rotation& truth, int width) const {
  if (width == kUnsent)
    return motion_.unsent == Unsent::at_rest ? skeleton(clip).joints[joint].rest : truth;
  const Width bits = *Width::Of(width);
  return normalised(to_doubles(unpack(widen(narrow(packed_from(truth), bits), bits))));
}

Frame Footage::shown(std::size_t clip, Frame frame, const JointWidths& widths) const {
  for (int joint = 0; joint < std::ssize(widths); ++joint)
    frame.rotations[joint] = shown(clip, joint, frame.rotations[joint], widths[joint]);
  return frame;
}

void Footage::raise_misses(Moment moment, const JointWidths& widths, SkinMisses& misses) const {
  Frame frame = pose(moment);
  const std::vector<Affine> truth = placed(skeleton(moment.clip), frame);
  frame = shown(moment.clip, std::move(frame), widths);
  mesh(moment.clip)
      .raise_misses(frame, truth, placed(skeleton(moment.clip), frame), moment, misses);
}

double Footage::miss_without(int joint) const {
  const Moment moment = furthest_from_rest_[joint];
  Frame frame = pose(moment);
  const std::vector<Affine> truth = placed(skeleton(moment.clip), frame);
  frame.rotations[joint] = shown(moment.clip, joint, frame.rotations[joint], kUnsent);
  SkinMisses misses(truth.size());
  mesh(moment.clip)
      .raise_misses(frame, truth, placed(skeleton(moment.clip), frame), moment, misses);
  return furthest_of(misses).distance;
}

}  // namespace posewire::suite
