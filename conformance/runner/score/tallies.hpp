#pragma once

#include <vector>

#include "judges/judged_case.hpp"
#include "results/results.hpp"
#include "rules/scope.hpp"
#include "score/known_failures.hpp"

namespace posewire::suite {

// A finding that the scope holds against the codec.
struct Charge {
  const Finding* finding;
  Part part;
  bool known = false;
};

std::vector<Charge> charges_in(const JudgedCase& judged, const Scope& scope);

// Counts a case under each rule, level and shape. One that was answered wrongly is counted under
// the rules that it broke, and passes no other.
void tally(const JudgedCase& judged, const std::vector<Charge>& charges, const Scope& scope,
           Results& results);

}  // namespace posewire::suite
