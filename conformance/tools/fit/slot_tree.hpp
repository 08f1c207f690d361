// A given selection as a tree: each slot hangs from the nearest slot whose joint is above its own.
#pragma once

#include <array>
#include <vector>

#include "fit/footage.hpp"

namespace posewire::suite {

// Stands above the slots that hang from no other. It is the world, and never moves.
inline constexpr int kTopSlot = kSlots;

class SlotTree {
 public:
  explicit SlotTree(const Footage& footage);

  int slots() const { return static_cast<int>(selection_.size()); }
  int joint_in(int slot) const { return selection_[slot]; }
  int slot_of(int joint) const;  // kTopSlot if it is not sent
  int slot_above(int slot) const { return above_[slot]; }
  // Both have smaller branches first. In tree order, a slot is followed by all that are below it.
  const std::vector<int>& slots_below(int slot) const { return below_[slot]; }
  const std::vector<int>& tree_order() const { return tree_order_; }

 private:
  std::vector<int> order_from(int slot);

  std::vector<int> selection_;
  std::vector<int> above_;
  std::array<std::vector<int>, kSlots + 1> below_;
  std::vector<int> tree_order_;
};

}  // namespace posewire::suite
