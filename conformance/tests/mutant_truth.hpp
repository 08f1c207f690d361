#pragma once

#include <algorithm>
#include <set>

#include "mutants/variant.hpp"
#include "results/results.hpp"

namespace posewire::suite {

enum class Diagnosed { right, silent, wrong };

// Right if the report leads with a cause, and every cause names one of the mutant's mistakes.
inline Diagnosed diagnosis_of(const Mutant& mutant, const Results& results) {
  std::set<std::string> truths;
  for (const Mistake& mistake : mutant.variant)
    truths.insert(mistake.quirk.info().kind == QuirkKind::stateful ? "state-leak" : mistake.name());
  for (const Cause& cause : results.causes) {
    if (std::none_of(cause.mistakes.begin(), cause.mistakes.end(),
                     [&](const std::string& name) { return truths.contains(name); }))
      return Diagnosed::wrong;
  }
  return !results.failures.empty() && results.failures[0].cause ? Diagnosed::right
                                                                : Diagnosed::silent;
}

}  // namespace posewire::suite
