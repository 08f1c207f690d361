// From a codec's answers to what each failure depends on, which of them only follow from others,
// and their likely cause. Nothing else about the codec is looked at.
#pragma once

#include <map>

#include "diagnosis/inquiry.hpp"
#include "mutants/variant.hpp"
#include "results/results.hpp"

namespace posewire::suite {

// The smallest case that broke a rule.
struct Counterexample {
  std::vector<Exchange> exchanges;
  bool is_of_a_promise = false;
  // A smaller form of it that is still wrong, but only by this other rule.
  std::optional<Rule> shrinks_to;
};

// Fills in each failure's neighbours and pattern, its cause and the rule that it follows from, and
// puts the failures in order. The quirks of `hidden` are left out of the catalogue.
void diagnose(Results& results, const std::map<Rule, Counterexample>& counterexamples,
              Evidence& evidence, Inquiry& inquiry, const Variant& hidden = {});

}  // namespace posewire::suite
