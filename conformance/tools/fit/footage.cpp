#include "fit/footage.hpp"

#include <fmt/format.h>

#include <map>

#include "posewire/narrowing.hpp"
#include "posewire/rotation.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

Footage::Footage(ClipSet& clips, const std::function<void()>& on_frame) {
  if (!clips.skeleton().has_offsets) {
    throw InputError(printable(clips.facts().clips[0].path) +
                     " has no bones to measure distances along; give `parents` and `offsets` on "
                     "its first line");
  }
  find_landmarks(clips.skeleton(), clips.facts().selection);
  tree_order_ = order_from(kTopSlot);
  for (Frame frame; clips.next(frame);) {
    if ((takes_.size() + 1) * frame.rotations.size() > kMaxJointFrames) {
      throw InputError(
          fmt::format("the clips' frames times their joints pass the limit of {}; give fewer, or a "
                      "lower --rate",
                      with_commas(kMaxJointFrames)));
    }
    takes_.push_back(take_of(clips, frame));
    if (on_frame) on_frame();
  }
}

void Footage::find_landmarks(const Skeleton& skeleton, const std::vector<int>& selection) {
  slot_of_joint_.assign(skeleton.joints.size(), -1);
  for (std::size_t slot = 0; slot < selection.size(); ++slot)
    slot_of_joint_[selection[slot]] = static_cast<int>(slot);
  const auto carrier_below = [&](int joint) {
    if (joint < 0) return kTopSlot;
    return slot_of_joint_[joint] < 0 ? landmarks_[joint].carrier : slot_of_joint_[joint];
  };
  landmarks_.resize(skeleton.joints.size());
  for (const int index : skeleton.parents_first) {
    const Joint& joint = skeleton.joints[index];
    landmarks_[index] = {joint.name, index, joint.parent, carrier_below(joint.parent)};
    if (joint.end_site)
      landmarks_.push_back({"the end site of " + joint.name, index, index, carrier_below(index)});
  }
  for (const int joint : selection) {
    above_.push_back(landmarks_[joint].carrier);
    below_[above_.back()].push_back(slot_of_joint_[joint]);
  }
}

// The slots below `slot`, in tree order. It sorts them, too.
std::vector<int> Footage::order_from(int slot) {
  std::multimap<std::size_t, std::vector<int>> branches;
  for (const int child : below_[slot]) {
    std::vector<int> branch = order_from(child);
    branch.insert(branch.begin(), child);
    branches.emplace(branch.size(), branch);
  }
  below_[slot].clear();
  std::vector<int> order;
  for (const auto& [size, branch] : branches) {
    below_[slot].push_back(branch.front());
    order.insert(order.end(), branch.begin(), branch.end());
  }
  return order;
}

Footage::Take Footage::take_of(const ClipSet& clips, const Frame& frame) const {
  const Skeleton& skeleton = clips.skeleton();
  const std::vector<Affine> world = placed(skeleton, frame);
  Take take{clips.starts_clip()};
  take.mounts.resize(above_.size());
  take.spots.resize(landmarks_.size());
  std::vector<Affine> carried(world.size(),
                              Affine(1));  // after each joint's rotation, from the nearest slot
  for (const int joint : skeleton.parents_first) {
    const int parent = skeleton.joints[joint].parent;
    const Affine mount =
        parent < 0 ? frame.mounts[joint] : joined(carried[parent], frame.mounts[joint]);
    take.spots[joint] = {mount[3], world[joint][3]};
    if (const int slot = slot_of_joint_[joint]; slot >= 0) {
      take.mounts[slot] = mount;
      take.packed[slot] = pack(to_floats(to_bits(frame.rotations[joint])));
    } else {
      carried[joint] = turned(mount, frame.rotations[joint]);
    }
  }
  for (std::size_t site = world.size(); site < landmarks_.size(); ++site) {
    const int joint = landmarks_[site].joint;
    const Position offset = skeleton.joints[joint].end_site.value_or(Position());
    take.spots[site] = {moved(carried[joint], offset), moved(world[joint], offset)};
  }
  return take;
}

Affine Footage::step(std::size_t frame, int slot, int width) const {
  const Width level_bits = *Width::Of(width);
  const Word arrived = widen(narrow(packed(frame, slot), level_bits), level_bits);
  return turned(takes_[frame].mounts[slot], normalised(to_doubles(unpack(arrived))));
}

std::vector<Position> Footage::received(std::size_t frame, const SlotWidths& widths) const {
  std::array<Affine, kSlots + 1> steps;
  std::array<Affine, kSlots + 1> world;
  world[kTopSlot] = Affine(1);
  for (const int slot : tree_order_) {
    steps[slot] = step(frame, slot, widths[slot]);
    world[slot] = joined(world[above_[slot]], steps[slot]);
  }
  std::vector<Position> positions;
  positions.reserve(landmarks_.size());
  for (const Spot& each : takes_[frame].spots) {
    const int slot = landmarks_[positions.size()].carrier;
    // Multiplied in the order that Witnesses uses, so that the two agree to the last bit.
    positions.push_back(slot == kTopSlot
                            ? each.truth
                            : moved(world[above_[slot]], moved(steps[slot], each.carried)));
  }
  return positions;
}

}  // namespace posewire::suite
