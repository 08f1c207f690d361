// spec/selection.md
//
// A rig has more joints than a pose has slots. A selection says which joint travels in which slot.
// Like the table, it is never sent.
#pragma once

#include <span>
#include <vector>

#include "posewire/record.hpp"
#include "posewire/rotation.hpp"

namespace posewire {

// A rig is one local rotation for each joint. A selection lists joint indices by slot.
Pose capture(std::span<const Quaternion> rig, std::span<const int> selection);

// Poses the rig. Returns true on a mismatch between the pose's count and the selection.
bool apply_pose(std::span<Quaternion> rig, std::span<const int> selection, const Pose& pose);

// `parents` gives each joint's parent, or a negative number for a root.
std::vector<int> default_selection(std::span<const int> parents);

}  // namespace posewire
