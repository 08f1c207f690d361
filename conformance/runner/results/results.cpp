#include "results/results.hpp"

#include <algorithm>

namespace posewire::suite {

Tally& Tally::operator+=(const Tally& other) {
  cases += other.cases;
  failed += other.failed;
  known += other.known;
  return *this;
}

bool PartResult::judged() const {
  return std::any_of(levels.begin(), levels.end(),
                     [](const Tally& tally) { return tally.cases > 0; });
}

Tally Results::tally_of(Rule rule) const {
  Tally sum;
  for (const PartResult& part : parts) sum += part.rules[rule.index()];
  return sum;
}

bool Results::ran_to_the_end() const {
  return !interrupted && !stopped_early && could_not_run.empty() && cut_short.empty() &&
         std::all_of(parts.begin(), parts.end(),
                     [](const PartResult& part) { return part.skipped == 0; });
}

}  // namespace posewire::suite
