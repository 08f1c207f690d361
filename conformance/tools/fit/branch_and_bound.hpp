// The cheapest table that the witnesses accept, exactly.
//
// A witness's error depends only on the slots above it. So once those are chosen, the branches
// below a slot can be solved one by one, and their costs added. Nothing is assumed about how the
// error changes with a width: a wider slot can make it worse.
//
// A vertex that two branches pull, as between the legs, does not fit that scheme and is passed
// over. The result is then still a lower bound, and is the optimum if it holds.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "fit/bit_costs.hpp"
#include "fit/witnesses.hpp"

namespace posewire::suite {

class BranchAndBound {
 public:
  // Beyond `max_branches`, work is done again rather than remembered. `poll` is called often, and
  // may throw to end the search.
  BranchAndBound(const SlotTree& tree, const BitCosts& costs, Witnesses& witnesses,
                 std::size_t max_branches, std::function<void()> poll);

  // Nothing, if all of them cost `limit` or more. Witnesses may be added between calls.
  std::optional<JointWidths> cheapest_below(BitCount limit);

 private:
  static constexpr BitCount kNever = std::numeric_limits<BitCount>::max() / (2 * kSlots);

  // One width of one slot, under given widths of the slots above it. It outlives a call, since
  // more witnesses can only raise its cost.
  struct Branch {
    BitCount least = 0;         // for this slot and all below it, before any rebate
    int exact_in_call = 0;      // then `least` was reached
    std::vector<Branch> below;  // each width of each slot below; empty until they are needed
  };

  // Each of these gives the exact cost if that is below `limit`, and else a bound of `limit` or
  // more.
  BitCount solve_slot(int slot, Branch* widths, BitCount limit);
  BitCount solve_branch(int slot, int width, Branch& branch, BitCount limit);
  BitCount solve_below(int slot, Branch& branch, BitCount limit);

  void sort_new_witnesses();
  // Whether the witnesses of `slot` accept this width, under those chosen for the slots above it.
  bool place(int slot, int width);

  void open(int slot, Branch& branch);
  void forget_if_memory_is_short(Branch& branch);

  // Goes through the whole tables that a rebate could make the cheapest. With no rebate, that is
  // one. `least` is of the cheapest table that has the widths chosen so far.
  void choose(std::size_t position, BitCount least, const BitCosts::Rebates& rebates);
  void choose_below(int slot, Branch& branch, std::size_t position, BitCount least,
                    const BitCosts::Rebates& rebates);

  const SlotTree& tree_;
  const BitCosts& costs_;
  Witnesses& witnesses_;
  std::size_t max_branches_;
  std::function<void()> poll_;
  std::array<BitCount, kSlots + 1> floor_below_{};  // with every slot below at the least width
  Branch top_;
  std::size_t branches_ = 0;

  int call_ = 0;
  BitCount limit_ = 0;
  std::array<Branch*, kSlots> open_widths_{};
  JointWidths chosen_;
  std::array<std::vector<int>, kSlots + 1> witnesses_of_;  // by the lowest slot that moves them
  int witnesses_sorted_ = 0;
  std::optional<JointWidths> found_;
};

}  // namespace posewire::suite
