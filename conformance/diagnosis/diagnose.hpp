// From wrong answers to their likely cause. A cause is named only if it reproduces the answers;
// nothing else about the codec is looked at.
#pragma once

#include <map>

#include "diagnosis/evidence.hpp"
#include "results/results.hpp"

namespace posewire::suite {

// What the failures of one rule have in common.
struct Symptoms {
  OpSet wrong_ops;  // with a wrong answer in some failure; in the end, in the one that is shown
  bool has_other_failures = false;  // some show in no answer that a hypothesis can be tested on
  std::optional<std::vector<std::string_view>> suspects;  // those of every finding
};

// Fills in the causes.
void diagnose(Results& results, const Evidence& evidence, const std::map<Rule, Symptoms>& symptoms);

}  // namespace posewire::suite
