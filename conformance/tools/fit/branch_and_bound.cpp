#include "fit/branch_and_bound.hpp"

#include <algorithm>
#include <utility>

namespace posewire::suite {
namespace {

template <class Branch>
std::array<int, kWidthChoices> cheapest_first(const Branch* widths) {
  std::array<int, kWidthChoices> order{};
  for (int next = 0; next < kWidthChoices; ++next) {  // stable, so every platform finds one table
    int at = next;
    for (; at > 0 && widths[order[at - 1]].least > widths[next].least; --at)
      order[at] = order[at - 1];
    order[at] = next;
  }
  return order;
}

template <class Branch>
BitCount least_among(const Branch* widths) {
  BitCount least = widths[0].least;
  for (int i = 1; i < kWidthChoices; ++i) least = std::min(least, widths[i].least);
  return least;
}

template <class Branch>
std::size_t branches_below(const Branch& branch) {
  std::size_t count = branch.below.size();
  for (const Branch& each : branch.below) count += branches_below(each);
  return count;
}

}  // namespace

BranchAndBound::BranchAndBound(const SlotTree& tree, const BitCosts& costs, Witnesses& witnesses,
                               std::size_t max_branches, std::function<void()> poll)
    : tree_(tree),
      costs_(costs),
      witnesses_(witnesses),
      max_branches_(max_branches),
      poll_(std::move(poll)) {
  for (auto slot = tree.tree_order().rbegin(); slot != tree.tree_order().rend(); ++slot)
    floor_below_[tree.slot_above(*slot)] += costs.of(*slot, Width::MinBits) + floor_below_[*slot];
  chosen_.assign(witnesses.footage().motion().names.size(), kUnsent);
}

void BranchAndBound::sort_new_witnesses() {
  for (; witnesses_sorted_ < witnesses_.size(); ++witnesses_sorted_) {
    std::vector<int> slots;
    for (const int joint : witnesses_.joints_of(witnesses_sorted_)) {
      if (tree_.slot_of(joint) != kTopSlot) slots.push_back(tree_.slot_of(joint));
    }
    slots.push_back(kTopSlot);
    const auto branches = [&](int slot, int next) { return tree_.slot_above(slot) != next; };
    if (std::adjacent_find(slots.begin(), slots.end(), branches) == slots.end())
      witnesses_of_[slots[0]].push_back(witnesses_sorted_);
  }
}

bool BranchAndBound::place(int slot, int width) {
  if (slot != kTopSlot) chosen_[tree_.joint_in(slot)] = width;
  std::vector<int>& own = witnesses_of_[slot];
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (witnesses_.share(own[i], chosen_) <= kWholeBudget) continue;
    std::swap(own[i], own[i / 4]);  // it is likely to fail again
    return false;
  }
  return true;
}

std::optional<JointWidths> BranchAndBound::cheapest_below(BitCount limit) {
  sort_new_witnesses();
  if (!place(kTopSlot, kUnsent)) return std::nullopt;
  ++call_;
  limit_ = limit;
  found_.reset();
  const BitCount room = limit + costs_.before_any().most - costs_.fixed();
  const BitCount least = solve_below(kTopSlot, top_, room);
  if (least < room) choose_below(kTopSlot, top_, 0, costs_.fixed() + least, costs_.before_any());
  return found_;
}

BitCount BranchAndBound::solve_slot(int slot, Branch* widths, BitCount limit) {
  for (const int i : cheapest_first(widths))
    limit = std::min(limit, solve_branch(slot, Width::MinBits + i, widths[i], limit));
  return least_among(widths);
}

BitCount BranchAndBound::solve_branch(int slot, int width, Branch& branch, BitCount limit) {
  if (branch.least >= limit || branch.exact_in_call == call_) return branch.least;
  poll_();
  const bool was_open = !branch.below.empty();
  const BitCount own = costs_.of(slot, width);
  const BitCount below = place(slot, width) ? solve_below(slot, branch, limit - own) : kNever;
  branch.least = std::min(own + below, kNever);
  if (branch.least < limit) branch.exact_in_call = call_;
  if (!was_open) forget_if_memory_is_short(branch);
  return branch.least;
}

BitCount BranchAndBound::solve_below(int slot, Branch& branch, BitCount limit) {
  open(slot, branch);
  const std::vector<int>& slots = tree_.slots_below(slot);
  BitCount sum = 0;
  for (std::size_t i = 0; i < slots.size(); ++i)
    sum += least_among(&branch.below[i * kWidthChoices]);
  for (std::size_t i = 0; i < slots.size() && sum < limit; ++i) {
    Branch* widths = &branch.below[i * kWidthChoices];
    const BitCount others = sum - least_among(widths);
    sum = others + solve_slot(slots[i], widths, limit - others);
  }
  return sum;
}

void BranchAndBound::open(int slot, Branch& branch) {
  if (!branch.below.empty()) return;
  branch.below.reserve(tree_.slots_below(slot).size() * kWidthChoices);
  for (const int child : tree_.slots_below(slot)) {
    for (int width = Width::MinBits; width <= Width::MaxBits; ++width)
      branch.below.push_back({costs_.of(child, width) + floor_below_[child]});
  }
  branches_ += branch.below.size();
}

void BranchAndBound::forget_if_memory_is_short(Branch& branch) {
  if (branches_ <= max_branches_ && branch.least < kNever) return;
  branches_ -= branches_below(branch);
  branch.below = std::vector<Branch>();
}

void BranchAndBound::choose(std::size_t position, BitCount least,
                            const BitCosts::Rebates& rebates) {
  if (position == tree_.tree_order().size()) {
    limit_ = least - rebates.most;
    found_ = chosen_;
    return;
  }
  poll_();
  const int slot = tree_.tree_order()[position];
  Branch* widths = open_widths_[slot];
  const BitCount others = least - solve_slot(slot, widths, least + 1);
  for (const int i : cheapest_first(widths)) {
    if (others + widths[i].least >= limit_ + rebates.most) continue;
    const int width = Width::MinBits + i;
    const BitCosts::Rebates next = costs_.after(rebates, slot, width);
    const BitCount room = limit_ + next.most - others;
    if (solve_branch(slot, width, widths[i], room) >= room) continue;
    place(slot, width);
    choose_below(slot, widths[i], position + 1, others + widths[i].least, next);
  }
}

void BranchAndBound::choose_below(int slot, Branch& branch, std::size_t position, BitCount least,
                                  const BitCosts::Rebates& rebates) {
  open(slot, branch);
  const std::vector<int>& slots = tree_.slots_below(slot);
  for (std::size_t i = 0; i < slots.size(); ++i)
    open_widths_[slots[i]] = &branch.below[i * kWidthChoices];
  choose(position, least, rebates);
}

}  // namespace posewire::suite
