#pragma once

#include <array>
#include <deque>
#include <map>

#include "judges/judged_case.hpp"

namespace posewire::suite {

// What the failures of one rule have in common.
struct Symptoms {
  OpSet wrong_ops;  // with a wrong answer in some failure; in the end, in the one that is shown
  bool has_other_failures = false;  // some show in no answer that a hypothesis can be tested on
  std::optional<std::vector<std::string_view>> suspects;  // those of every finding
};

// A codec's answers, kept for testing hypotheses against. It holds all of a default run, and stops
// growing after that.
class Evidence {
 public:
  struct OfOperation {
    std::deque<Exchange> wrong;  // not what the reference answers
    std::deque<Exchange> right;
    std::array<std::size_t, 2> bytes{};  // roughly, of each list
  };

  // Gives the operations that were answered wrongly in a way that a hypothesis can be tested on.
  OpSet add(const JudgedCase& judged);
  void add_symptom(const Finding& finding, const JudgedCase& judged, const OpSet& wrong_ops);
  void keep_symptoms_in(Rule rule, const OpSet& ops) { symptoms_[rule].wrong_ops &= ops; }

  const OfOperation& of(Op op) const { return operations_[op.index()]; }
  const Symptoms& of(Rule rule) const { return symptoms_.at(rule); }

 private:
  bool keep(const Exchange& exchange);

  std::array<OfOperation, kOps> operations_;
  std::size_t bytes_in_all_ = 0;
  std::map<Rule, Symptoms> symptoms_;
};

}  // namespace posewire::suite
