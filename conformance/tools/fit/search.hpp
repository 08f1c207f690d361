// The cheapest plan that can be found for a cast.
#pragma once

#include <functional>

#include "fit/plan.hpp"

namespace posewire::suite {

struct SearchResult {
  Plan plan;  // if none holds, the joints that come closest, at the greatest width
  bool holds = false;
  bool is_proved = false;  // that no plan that holds is cheaper; or that none holds
  double least_bits = 0;   // no plan that holds is cheaper
};

// `on_better` is given the mean bits of each plan that is the best so far.
SearchResult search_plans(const Cast& cast, int cycles,
                          const std::function<void(double)>& on_better);

}  // namespace posewire::suite
