// The skeleton that a capture's poses belong to. Packets do not say which joint is in which slot.
#pragma once

#include "motion/clip_set.hpp"

namespace posewire::suite {

struct SlotRig {
  Skeleton skeleton;
  Frame rest;
  std::vector<int> selection;

  static SlotRig of(const ClipSet& clips);
  // A root for each slot.
  static SlotRig bare(std::size_t slots);

  std::vector<std::string> slot_names() const;
  // The other joints are at rest, and so is one whose rotation is no rotation.
  Frame posed(const Rotations& slots) const;
};

}  // namespace posewire::suite
