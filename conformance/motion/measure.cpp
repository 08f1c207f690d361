#include "motion/measure.hpp"

#include <fmt/format.h>

#include <cmath>

#include "posewire/selection.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

// By the exact name; failing that in any letter case; failing that without a prefix such as
// "mixamorig:".
int find_joint(const Skeleton& skeleton, const std::string& wanted) {
  std::vector<std::string> names;
  for (const Joint& joint : skeleton.joints) names.push_back(joint.name);
  for (int leniency = 0; leniency < 3; ++leniency) {
    std::vector<int> found;
    for (std::size_t joint = 0; joint < names.size(); ++joint) {
      const std::string name = names[joint].substr(leniency == 2 ? names[joint].rfind(':') + 1 : 0);
      if (leniency == 0 ? name == wanted : lower(name) == lower(wanted))
        found.push_back(static_cast<int>(joint));
    }
    if (found.size() > 1)
      throw InputError(
          fmt::format("--joints: {} joints answer to {}", found.size(), in_quotes(wanted)));
    if (found.size() == 1) return found[0];
  }
  throw InputError(fmt::format("--joints: the clip has no joint {}{}", in_quotes(wanted),
                               printable(suggestion(wanted, names))));
}

// The joints that no other hangs from, and that some selected joint moves.
std::vector<int> chain_ends(const Skeleton& skeleton, const std::vector<int>& selection) {
  std::vector<bool> moved(skeleton.joints.size());
  std::vector<bool> is_parent(skeleton.joints.size());
  for (const int joint : selection) moved[joint] = true;
  for (std::size_t joint = 0; joint < moved.size(); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parent < 0) continue;
    is_parent[parent] = true;
    if (moved[parent]) moved[joint] = true;
  }
  std::vector<int> ends;
  for (std::size_t joint = 0; skeleton.has_offsets && joint < moved.size(); ++joint) {
    if (moved[joint] && !is_parent[joint]) ends.push_back(static_cast<int>(joint));
  }
  return ends;
}

Position moved_by(Position position, const Rotation& rotation, const Position& offset) {
  const Position step = rotated(rotation, offset);
  for (std::size_t axis = 0; axis < 3; ++axis) position[axis] += step[axis];
  return position;
}

std::vector<Position> positions_of(const std::vector<int>& ends, const Skeleton& skeleton,
                                   const Frame& frame) {
  std::vector<Rotation> rotations = frame.rotations;
  std::vector<Position> positions(rotations.size());
  for (std::size_t joint = 0; joint < rotations.size() && !ends.empty(); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parent < 0) continue;
    positions[joint] = moved_by(positions[parent], rotations[parent], frame.offsets[joint]);
    rotations[joint] = composed(rotations[parent], rotations[joint]);
  }
  std::vector<Position> tips;
  tips.reserve(ends.size());
  for (const int end : ends)
    tips.push_back(moved_by(positions[end], rotations[end],
                            skeleton.joints[end].end_site.value_or(Position())));
  return tips;
}

// One table's stream of frames, from the sender's pose to the receiver's rotations.
class Stream {
 public:
  Stream(TableCost& cost, const AskCodec& ask_codec)
      : cost_(cost), ask_(ask_codec), widths_(widths_of(cost.table)) {}

  std::vector<QuaternionBits> send(const Pose& pose) {
    const auto record = ask(op::Encode{widths_, pose});
    Bytes arrived = record.bytes;
    Word bits = record.bits;
    if (last_record_) {
      const auto delta = ask(op::DeltaEncode{widths_, *last_record_, record.bytes});
      if (delta.bits < bits)
        arrived = ask(op::DeltaDecode{widths_, *last_record_, delta.bytes}).bytes;
      bits = std::min(bits, delta.bits);
    }
    cost_.bits.add(bits);
    const Pose decoded = ask(op::Decode{widths_, arrived}).pose;
    for (std::size_t slot = 0; last_record_ && slot < pose.count; ++slot)
      cost_.still.add(decoded.packed[slot] == last_pose_.packed[slot] ? 1 : 0);
    last_record_ = record.bytes;
    last_pose_ = decoded;
    return ask(op::Unpack{{decoded.packed.begin(), decoded.packed.begin() + pose.count}})
        .quaternions;
  }

 private:
  template <class T>
  typename T::Result ask(const T& request) const {
    return ask_(request).template of<T>();
  }

  TableCost& cost_;
  const AskCodec& ask_;
  Widths widths_;
  std::optional<Bytes> last_record_;
  Pose last_pose_;
};

}  // namespace

std::vector<int> select_joints(const Skeleton& skeleton, const std::vector<std::string>& names) {
  if (names.size() > kSlots)
    throw InputError(fmt::format("--joints: {} are named, and a pose has 24 slots", names.size()));
  std::vector<int> selection;
  for (const std::string& name : names) {
    const int joint = find_joint(skeleton, std::string(trim(name)));
    if (std::find(selection.begin(), selection.end(), joint) != selection.end())
      throw InputError("--joints: " + in_quotes(name) + " is named twice");
    selection.push_back(joint);
  }
  if (!selection.empty()) return selection;
  std::vector<int> parents;
  for (const Joint& joint : skeleton.joints) parents.push_back(joint.parent);
  return default_selection(parents);
}

void measure_clip(Clip& clip, const std::vector<int>& selection, const AskCodec& ask_codec,
                  Measurement& measurement) {
  const Skeleton& skeleton = clip.skeleton();
  const std::vector<int> ends = chain_ends(skeleton, selection);
  measurement.joints = skeleton.joints.size();
  for (const int joint : selection) measurement.slots.push_back(skeleton.joints[joint].name);
  for (const int joint : ends) measurement.ends.push_back(skeleton.joints[joint].name);
  std::vector<Stream> streams;
  for (TableCost& cost : measurement.tables) {
    cost.error_by_slot.resize(selection.size());
    cost.miss_by_end.resize(ends.size());
    streams.emplace_back(cost, ask_codec);
  }

  for (Frame frame; clip.next(frame); ++measurement.frames) {
    op::Pack packing;
    for (const int joint : selection)
      packing.quaternions.push_back(to_bits(frame.rotations[joint]));
    const std::vector<Word> words = ask_codec(packing).of<op::Pack>().packed;
    Pose pose{static_cast<std::uint8_t>(selection.size())};
    std::copy(words.begin(), words.end(), pose.packed.begin());
    const std::vector<Position> true_ends = positions_of(ends, skeleton, frame);

    Frame shown = frame;
    for (std::size_t table = 0; table < streams.size(); ++table) {
      TableCost& cost = measurement.tables[table];
      const std::vector<QuaternionBits> received = streams[table].send(pose);
      for (std::size_t slot = 0; slot < selection.size(); ++slot) {
        shown.rotations[selection[slot]] = to_doubles(received[slot]);
        const double error =
            degrees_between(frame.rotations[selection[slot]], shown.rotations[selection[slot]]);
        cost.error.add(error);
        cost.error_by_slot[slot].add(error);
      }
      const std::vector<Position> shown_ends = positions_of(ends, skeleton, shown);
      for (std::size_t end = 0; end < ends.size(); ++end) {
        const Position& a = true_ends[end];
        const Position& b = shown_ends[end];
        cost.miss_by_end[end].add(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
      }
    }
  }
}

}  // namespace posewire::suite
