#include "trace/rig.hpp"

#include <cmath>

namespace posewire::suite {

SlotRig SlotRig::of(const ClipSet& clips) {
  SlotRig rig{clips.skeleton(), clips.clip().timeline->rest(), clips.facts().selection};
  if (const std::optional<LengthUnit>& unit = clips.facts().unit) rig.skeleton.unit = unit->metres;
  return rig;
}

SlotRig SlotRig::bare(std::size_t slots) {
  SlotRig rig{.rest = {std::vector(slots, kNoRotation), std::vector(slots, Affine(1))}};
  for (int slot = 0; slot < static_cast<int>(slots); ++slot) {
    rig.skeleton.joints.push_back({lane_name(slot + 1)});
    rig.selection.push_back(slot);
  }
  rig.skeleton.parents_first = rig.selection;
  return rig;
}

std::vector<std::string> SlotRig::slot_names() const {
  std::vector<std::string> names;
  names.reserve(selection.size());
  for (const int joint : selection) names.push_back(skeleton.joints[joint].name);
  return names;
}

Frame SlotRig::posed(const Rotations& slots) const {
  Frame frame = rest;
  for (std::size_t slot = 0; slot < std::min(slots.size(), selection.size()); ++slot) {
    const Rotation rotation = to_doubles(slots[slot]);
    if (std::isnormal(dot(rotation, rotation)))
      frame.rotations[selection[slot]] = normalised(rotation);
  }
  return frame;
}

}  // namespace posewire::suite
