// The cheapest table that keeps every landmark within its allowance, on every frame.
#pragma once

#include <functional>
#include <optional>

#include "fit/witnesses.hpp"

namespace posewire::suite {

struct SearchState {
  std::optional<SlotWidths> best;  // it holds on every frame
  BitCount bits = 0;               // of `best`; until there is one, more than any table's
  BitCount least = 0;              // no table that holds costs less

  // Then `best` is the optimum, or no table holds.
  bool is_finished() const { return least >= bits; }
};

// Is asked often, once the uniform tables have been tried. It may throw.
using KeepSearching = std::function<bool(const SearchState&)>;

SearchState search_tables(const Footage& footage, const BitCosts& costs,
                          const Allowances& allowances, const KeepSearching& keep_searching);

}  // namespace posewire::suite
