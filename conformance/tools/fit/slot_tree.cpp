#include "fit/slot_tree.hpp"

#include <algorithm>

#include "support/sorting.hpp"

namespace posewire::suite {

SlotTree::SlotTree(const Footage& footage) : selection_(footage.joints().joints) {
  const std::vector<Joint>& joints = footage.skeleton().joints;
  for (int slot = 0; slot < slots(); ++slot) {
    int joint = joints[selection_[slot]].parent;
    while (joint >= 0 && slot_of(joint) == kTopSlot) joint = joints[joint].parent;
    above_.push_back(slot_of(joint));
    below_[above_.back()].push_back(slot);
  }
  tree_order_ = order_from(kTopSlot);
}

int SlotTree::slot_of(int joint) const {
  const auto found = std::find(selection_.begin(), selection_.end(), joint);
  return found == selection_.end() ? kTopSlot : static_cast<int>(found - selection_.begin());
}

// The slots below `slot`, in tree order. It sorts them, too.
std::vector<int> SlotTree::order_from(int slot) {
  std::array<std::vector<int>, kSlots> branches;
  for (const int child : below_[slot]) branches[child] = order_from(child);
  sort_by(below_[slot], [&](int child) { return branches[child].size(); });
  std::vector<int> order;
  for (const int child : below_[slot]) {
    order.push_back(child);
    for (const int lower : branches[child]) order.push_back(lower);
  }
  return order;
}

}  // namespace posewire::suite
