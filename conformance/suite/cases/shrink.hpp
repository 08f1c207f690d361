// Making a failing input smaller, for as long as it still fails.
#pragma once

#include <functional>

#include "protocol/message.hpp"

namespace posewire::suite {

void erase_run(auto& list, std::size_t first, std::size_t count) {
  const auto start = list.begin() + static_cast<std::ptrdiff_t>(first);
  list.erase(start, start + static_cast<std::ptrdiff_t>(count));
}

// The one way to shorten a list. It offers each run of the items for dropping, from the longest
// runs down, and says whether any went. `drop(first, count)` returns whether it dropped them.
struct ListShrinker {
  std::function<std::size_t()> size;
  std::function<bool(std::size_t, std::size_t)> drop;
  std::function<bool()> may_go_on = [] { return true; };
  // Among many items, stop when two lengths of run in a row have brought nothing.
  bool gives_up_early = false;

  bool run() const;
};

// What a request takes from an allowance, besides its size.
inline constexpr std::size_t kCostOfAsking = 2000;

// Takes types, steps, entities, entries and the items of lists out of a request for as long as it
// `still_fails`, which is asked only about lawful ones. Each costs its size, out of `allowance`.
Request shrunk(const Request& request, const std::function<bool(const Request&)>& still_fails,
               std::size_t& allowance);

}  // namespace posewire::suite
