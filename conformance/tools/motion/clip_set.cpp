#include "motion/clip_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr double kRestDegrees = 0.5;

Character only_character(const ClipChoice& choice) {
  std::vector<Character> cast = read_cast(choice);
  if (cast.size() == 1) return std::move(cast[0]);
  throw InputError(fmt::format("{} has a different skeleton from {}: {}",
                               printable(cast[1].paths[0]), printable(cast[0].paths[0]),
                               cast[1].difference));
}

bool rates_differ(const std::vector<ClipFacts>& clips, double by_share) {
  return std::any_of(clips.begin(), clips.end(), [&](const ClipFacts& clip) {
    return std::abs(clip.rate - clips[0].rate) > by_share * clip.rate;
  });
}

}  // namespace

std::uint64_t MotionFacts::frames() const {
  std::uint64_t total = 0;
  for (const ClipFacts& clip : clips) total += clip.frames;
  return total;
}

double MotionFacts::rate() const {
  if (!rates_differ(clips, 0)) return clips[0].rate;
  double seconds = 0;
  for (const ClipFacts& clip : clips) seconds += static_cast<double>(clip.frames) / clip.rate;
  return static_cast<double>(frames()) / seconds;
}

bool rests_at(const Rotation& anchor, const Rotation& rotation) {
  return std::abs(dot(anchor, rotation)) >= std::cos(kRestDegrees * std::numbers::pi / 360);
}

void MotionFacts::select(std::vector<int> joints) {
  selection = std::move(joints);
  slots.clear();
  left_out.clear();
  for (const int joint : selection) slots.push_back(names[joint]);
  for (int joint = 0; joint < std::ssize(names); ++joint) {
    if (moves[joint] && std::count(selection.begin(), selection.end(), joint) == 0)
      left_out.push_back(names[joint]);
  }
}

ClipSet::ClipSet(const ClipChoice& choice) : ClipSet(only_character(choice), choice) {}

ClipSet::ClipSet(Character character, const ClipChoice& choice,
                 std::vector<std::string> names_in_cast)
    : character_(std::move(character)),
      finder_(character_.skeleton, std::move(names_in_cast)),
      joints_(finder_.choose(choice.joints)),
      facts_{.names = joint_names(character_.skeleton),
             .moves = std::vector<bool>(character_.skeleton.joints.size()),
             .unsent = choice.unsent,
             .unit = character_.unit,
             .warnings = character_.warnings} {
  std::uint64_t frames = 0;
  for (const ClipSource& source : character_.clips) frames += source.facts.frames;
  if (choice.replay == Replay::allowed) require_room_to_keep(frames, facts_.names.size());
  std::vector<int> first = joints_.joints;
  first.resize(std::min<std::size_t>(first.size(), kSlots));
  facts_.select(first);
  // If unsent joints have no error, the cheapest selection would be an empty one.
  if (choice.unsent == Unsent::animated) joints_ = {first, true};
  if (!character_.mesh_error.empty())
    warn(character_.mesh_error + ". So there is no skin distance.");
  start_next_clip();
  if (clip_.mesh) facts_.size = clip_.mesh->size();
}

std::vector<std::string> ClipSet::files() const {
  std::vector<std::string> all = character_.paths;
  for (const std::string& buffer : character_.buffer_files) all.push_back(buffer);
  return all;
}

const Mesh& ClipSet::required_mesh() const {
  if (clip_.mesh) return *clip_.mesh;
  if (!character_.mesh_error.empty()) throw InputError(character_.mesh_error);
  throw InputError(printable(character_.paths[0]) +
                   " has no bones to measure distances along; give `parents` and `offsets` on its "
                   "first line");
}

void ClipSet::start_next_clip() {
  const ClipSource& source = character_.clips[facts_.clips.size()];
  clip_ = {source.open(), character_.mesh_error.empty() ? source.mesh : nullptr};
  if (!clip_.mesh && skeleton().has_offsets && character_.mesh_error.empty())
    clip_.mesh =
        std::make_shared<Mesh>(stand_in_for(skeleton()), skeleton(), clip_.timeline->rest());
  facts_.clips.emplace_back(source.facts).frames = 0;
}

bool ClipSet::next(Frame& frame) {
  while (!clip_.timeline->next(frame)) {
    if (const std::optional<std::string> warning = clip_.timeline->warning()) warn(*warning);
    if (facts_.clips.size() == character_.clips.size()) {
      facts_.select(facts_.selection);
      if (rates_differ(facts_.clips, 1e-3))  // files round their frame times
        warn(
            "the clips' rates differ, so their mean is shown; give --rate, the rate that you send "
            "at");
      return false;
    }
    start_next_clip();
  }
  if (facts_.clips.back().frames++ == 0) first_rotations_ = frame.rotations;
  for (std::size_t joint = 0; joint < facts_.moves.size(); ++joint) {
    if (!rests_at(first_rotations_[joint], frame.rotations[joint])) facts_.moves[joint] = true;
  }
  return true;
}

std::vector<ClipSet> open_cast(const ClipChoice& choice) {
  std::vector<Character> characters = read_cast(choice);
  std::vector<std::string> names;
  for (const Character& character : characters) {
    for (const Joint& joint : character.skeleton.joints) names.push_back(joint.name);
  }
  std::vector<ClipSet> cast;
  cast.reserve(characters.size());
  for (Character& character : characters) cast.emplace_back(std::move(character), choice, names);
  return cast;
}

}  // namespace posewire::suite
