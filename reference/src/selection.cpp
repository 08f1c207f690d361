#include "posewire/selection.hpp"

#include <algorithm>

namespace posewire {
namespace {

bool has_joint(std::size_t joints, int joint) {
  return joint >= 0 && static_cast<std::size_t>(joint) < joints;
}

}  // namespace

// A joint that the rig lacks still takes up its slot, so that the later ones keep their places.
Pose capture(std::span<const Quaternion> rig, std::span<const int> selection) {
  Pose pose;                                                                                // SEL-4
  pose.count = static_cast<std::uint8_t>(std::min<std::size_t>(selection.size(), kSlots));  // SEL-2
  for (std::size_t slot = 0; slot < pose.count; ++slot) {
    const int joint = selection[slot];                                                // SEL-1
    pose.packed[slot] = pack(has_joint(rig.size(), joint) ? rig[joint] : kIdentity);  // SEL-3
  }
  return pose;
}

bool apply_pose(std::span<Quaternion> rig, std::span<const int> selection, const Pose& pose) {
  const auto slots = std::min<std::size_t>({selection.size(), pose.count, kSlots});  // SEL-5
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const int joint = selection[slot];
    if (has_joint(rig.size(), joint)) rig[joint] = unpack(pose.packed[slot]);  // SEL-6
  }
  return pose.count != selection.size();  // SEL-7
}

// Breadth first: an error near the root moves the most, and tables give the first slots most bits.
std::vector<int> default_selection(std::span<const int> parents) {  // SEL-9
  const auto joints = static_cast<int>(parents.size());
  std::vector<int> order;
  for (int joint = 0; joint < joints; ++joint) {
    if (parents[joint] < 0) order.push_back(joint);
  }
  for (std::size_t next = 0; next < order.size() && order.size() < kSlots; ++next) {
    for (int joint = 0; joint < joints; ++joint) {
      if (parents[joint] == order[next]) order.push_back(joint);
    }
  }
  if (order.size() > kSlots) order.resize(kSlots);
  return order;
}

}  // namespace posewire
