#pragma once

#include <vector>

#include "judges/judged_case.hpp"
#include "results/known_failures.hpp"
#include "results/results.hpp"
#include "rules/scope.hpp"

namespace posewire::suite {

// A finding that the scope holds against the codec.
struct FindingInScope {
  const Finding* finding;
  Part part;
  bool known = false;
};

std::vector<FindingInScope> findings_in_scope(const JudgedCase& judged, const Scope& scope);

// Counts a case under each rule, level and shape. One that was answered wrongly is counted under
// the rules that it broke, and passes no other.
void tally(const JudgedCase& judged, const std::vector<FindingInScope>& in_scope,
           const Scope& scope, Results& results);

}  // namespace posewire::suite
