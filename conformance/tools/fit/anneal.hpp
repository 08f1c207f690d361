// Simulated annealing: a random walk over plans, which takes a step that costs more bits with a
// chance that falls as the walk cools. A failed witness counts as more bits, so that the walk can
// cross plans that do not hold on its way to better ones that do.
#pragma once

#include <functional>

#include "fit/plan.hpp"

namespace posewire::suite {

// Heats and cools `cycles` times. `best` must hold. It is replaced by each cheaper plan that holds,
// and `on_better` is then called.
void anneal(const Cast& cast, Plan& best, int cycles, const std::function<void()>& on_better);

}  // namespace posewire::suite
