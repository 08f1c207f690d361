#include "trace/player.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "html/page.hpp"
#include "html/plot.hpp"
#include "support/json_writer.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "trace/own_decoding.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMostPoints = 500'000;  // in all frames together
constexpr std::size_t kMostRefusalsMarked = 50;

struct Mark {
  std::uint64_t packet = 0;
  std::string_view kind;
  std::string text;
};

// What matters most comes first.
std::vector<Mark> marks_of(const Traced& traced, const PoseTrack& track, double& largest_jump) {
  std::vector<Mark> marks;
  const auto is_its_own = [&](std::size_t number) {
    return std::ranges::count(track.connections, number) > 0;
  };
  if (traced.receiver && traced.receiver->difference) {
    const ReceiverOutcome::Difference& difference = *traced.receiver->difference;
    if (is_its_own(difference.connection) &&
        difference.entity.value_or(track.entity) == track.entity)
      marks.push_back({difference.packet, "difference", "your receiver first differs"});
  }
  for (const TracedConnection& connection : traced.connections) {
    if (!is_its_own(connection.number)) continue;
    for (const Jump& jump : connection.jumps) {
      if (jump.entity != track.entity) continue;
      largest_jump = std::max(largest_jump, jump.degrees);
      marks.push_back(
          {jump.packet, "jump",
           fmt::format("{} jumps {:.1f} degrees",
                       traced.types.by_index[jump.wire_index].name_of_lane(jump.slot + 1),
                       jump.degrees)});
    }
    for (std::size_t i = 0; i < std::min(connection.refusals.size(), kMostRefusalsMarked); ++i)
      marks.push_back({connection.refusals[i].packet, "refusal", "a snapshot is refused"});
  }
  return marks;
}

// The joints, and after them the End Sites.
std::vector<Position> points_of(const SlotRig& rig, const Frame& frame) {
  const std::vector<Affine> world = placed(rig.skeleton, frame);
  std::vector<Position> points;
  points.reserve(world.size());
  for (const Affine& joint : world) points.push_back(joint[3]);
  for (std::size_t joint = 0; joint < world.size(); ++joint) {
    if (const auto& end = rig.skeleton.joints[joint].end_site)
      points.push_back(moved(world[joint], *end));
  }
  return points;
}

// Points are whole numbers, and the figure at rest reaches 1,000 from its middle.
std::string figure_json(const SlotRig& rig, const Table& table, std::span<const LoggedPose> poses) {
  const std::vector<Position> rest = points_of(rig, rig.rest);
  Position middle(0);
  for (const Position& point : rest) middle += point / static_cast<double>(rest.size());
  double reach = 1e-9;
  for (const Position& point : rest) reach = std::max(reach, glm::distance(point, middle));
  const auto drawn = [&](const Rotations& rotations) {
    std::vector<long long> numbers;
    for (const Position& point : points_of(rig, rig.posed(rotations))) {
      for (int axis = 0; axis < 3; ++axis)
        numbers.push_back(std::llround(1000 * (point - middle)[axis] / reach));
    }
    return numbers;
  };

  std::string text;
  JsonWriter json(text);
  json.begin_object().key("parents").begin_array();
  for (const Joint& joint : rig.skeleton.joints) json.value(joint.parent);
  for (std::size_t joint = 0; joint < rig.skeleton.joints.size(); ++joint) {
    if (rig.skeleton.joints[joint].end_site) json.value(joint);
  }
  json.end_array().key("frames").begin_array();
  for (const LoggedPose& pose : poses) {
    json.new_line().begin_object().member("seconds", pose.seconds).member("tick", pose.sent);
    json.member("packet", pose.packet);
    const std::vector<long long> right = drawn(rotations_of(table, pose.values));
    json.key("reference").array(right);
    if (pose.theirs) {
      const std::vector<long long> theirs = drawn(*pose.theirs);
      theirs == right ? json.member("yours", "same") : json.key("yours").array(theirs);
    }
    json.end_object();
  }
  json.end_array().end_object();
  return text;
}

}  // namespace

std::string player_html(const Traced& traced, const PoseLog& log, const SlotRig& rig) {
  std::vector<const PoseTrack*> tracks = log.tracks(traced);
  if (tracks.empty()) return {};
  sort_by_descending(tracks, [&](const PoseTrack* each) {
    double jump = 0;
    const std::vector<Mark> marks = marks_of(traced, *each, jump);
    return !marks.empty() && marks[0].kind == "difference" ? 360 : jump;
  });
  const PoseTrack& track = *tracks[0];
  double jump = 0;
  const std::vector<Mark> marks = marks_of(traced, track, jump);
  const auto frame_of = [&](std::uint64_t packet) {
    const auto found = std::ranges::lower_bound(track.poses, packet, {}, &LoggedPose::packet);
    return std::min<std::size_t>(found - track.poses.begin(), track.poses.size() - 1);
  };
  const std::size_t count =
      std::min(track.poses.size(), kMostPoints / points_of(rig, rig.rest).size());
  const std::size_t focus = marks.empty() ? 0 : frame_of(marks[0].packet);
  const std::size_t first =
      std::min(focus - std::min(focus, count / 2), track.poses.size() - count);

  std::string buttons;
  for (const Mark& mark : marks) {
    const std::size_t frame = frame_of(mark.packet);
    if (frame < first || frame >= first + count) continue;
    buttons += fmt::format("<button class=\"{}\" data-frame=\"{}\">packet {}: {}</button>\n",
                           mark.kind, frame - first, mark.packet, markup_escaped(mark.text));
  }
  const Table& table = traced.types.by_index[traced.types.poses().value()].table.value();
  return fmt::format(
      R"(<section id="player">
<h3>Entity {entity}, as it reached the client of connection {connections}</h3>
<p class="soft">{keys} {amount}. Drag the figure to turn it.</p>
<svg viewBox="-2000 -1300 4000 2600" role="img" aria-label="A stick figure"><path id="reference"/><path id="yours"/></svg>
<input type="range" max="{last}" value="{focus}" aria-label="Time">
<div id="ticks"></div>
<p><button id="play">Play</button> <output></output></p>
<div id="marks">
{buttons}</div>
<script id="figure" type="application/json">{figure}</script>
<script>
{script}</script>
</section>
)",
      fmt::arg("entity", track.entity), fmt::arg("connections", join(track.connections, " and ")),
      fmt::arg("keys", plot_key(series_colour(0), "the reference") +
                           (traced.receiver ? plot_key(series_colour(1), "your receiver") : "")),
      fmt::arg("amount", count == track.poses.size()
                             ? counted(count, "pose")
                             : fmt::format("{} of its {}", with_commas(count),
                                           counted(track.poses.size(), "pose"))),
      fmt::arg("last", count - 1), fmt::arg("focus", focus - first), fmt::arg("buttons", buttons),
      fmt::arg("figure", figure_json(rig, table, std::span(track.poses).subspan(first, count))),
      fmt::arg("script", embedded("conformance/tools/trace/player.js")));
}

}  // namespace posewire::suite
