#include "fit/search.hpp"

#include <algorithm>

#include "fit/branch_and_bound.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxBranches = 6'000'000;  // of 40 bytes

class TableSearch {
 public:
  TableSearch(const Footage& footage, const BitCosts& costs, const Allowances& allowances,
              const KeepSearching& keep_searching)
      : footage_(footage),
        costs_(costs),
        keep_searching_(keep_searching),
        witnesses_(footage, allowances),
        state_{std::nullopt, costs.total(all_at(Width::MaxBits)) + 1,
               costs.total(all_at(Width::MinBits))} {}

  SearchState run() {
    for (int width = Width::MinBits; width <= Width::MaxBits && !state_.best; ++width)
      offer(all_at(width));
    try {
      if (state_.best) improve_greedily();
      close_the_gap();
    } catch (const Stopped&) {
      return state_;
    }
    return state_;
  }

 private:
  struct Stopped {};

  SlotWidths all_at(int width) const {
    SlotWidths widths{};
    for (int slot = 0; slot < kSlots; ++slot)
      widths[slot] = slot < footage_.slots() ? width : Width::MinBits;
    return widths;
  }

  void poll() const {
    if (!keep_searching_(state_)) throw Stopped();
  }

  bool offer(const SlotWidths& widths) {
    if (!witnesses_.holds_on_every_frame(widths)) return false;
    state_.best = widths;
    state_.bits = costs_.total(widths);
    return true;
  }

  // Narrows every slot but `spared` in turn, for as long as the witnesses allow.
  SlotWidths narrowed(SlotWidths widths, int spared) {
    for (bool changed = true; changed;) {
      poll();
      changed = false;
      for (auto slot = footage_.tree_order().rbegin(); slot != footage_.tree_order().rend();
           ++slot) {
        if (*slot == spared || widths[*slot] == Width::MinBits) continue;
        --widths[*slot];
        if (witnesses_.accept(widths)) {
          changed = true;
        } else {
          ++widths[*slot];
        }
      }
    }
    return widths;
  }

  // A good table early, to show if time runs out: widen one slot, and narrow the others.
  void improve_greedily() {
    for (int slot = 0, in_vain = 0; in_vain < footage_.slots();) {
      SlotWidths widths = state_.best.value_or(SlotWidths());
      widths[slot] = std::min(widths[slot] + 1, Width::MaxBits);
      widths = narrowed(widths, slot);
      if (costs_.total(widths) >= state_.bits || !witnesses_.accept(widths)) {
        ++in_vain;
        slot = (slot + 1) % footage_.slots();
      } else if (offer(widths)) {
        in_vain = 0;
      }
    }
  }

  // The cheapest table that the witnesses accept bounds the optimum from below, and is the optimum
  // if it holds. The limit rises by steps, so that the bound rises even if the search cannot end.
  void close_the_gap() {
    constexpr BitCount kStepsToBest = 50;
    std::uint64_t polls = 0;
    BranchAndBound exact(footage_, costs_, witnesses_, kMaxBranches, [&] {
      if (++polls % 256 == 0) poll();
    });
    while (!state_.is_finished()) {
      poll();
      const BitCount limit = std::min(state_.bits, state_.least + state_.bits / kStepsToBest + 1);
      const std::optional<SlotWidths> found = exact.cheapest_below(limit);
      state_.least = found ? costs_.total(*found) : limit;
      if (found) offer(*found);
    }
  }

  const Footage& footage_;
  const BitCosts& costs_;
  const KeepSearching& keep_searching_;
  Witnesses witnesses_;
  SearchState state_;
};

}  // namespace

SearchState search_tables(const Footage& footage, const BitCosts& costs,
                          const Allowances& allowances, const KeepSearching& keep_searching) {
  return TableSearch(footage, costs, allowances, keep_searching).run();
}

}  // namespace posewire::suite
