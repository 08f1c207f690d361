#pragma once

#include <map>
#include <tuple>

#include "diagnosis/diagnose.hpp"
#include "score/tallies.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

// For each broken rule, the cases that broke it and the smallest of them.
class Examples {
 public:
  void add(const JudgedCase& judged, const FindingInScope& scoped_finding);
  // Shrinks each example, and puts it to a fresh codec to see whether it fails on its own. What is
  // asked on the way joins the evidence.
  void settle(Subject& subject, Evidence& evidence);

  // In the order of the rules.
  std::vector<Failure> failures() const;
  std::map<Rule, Counterexample> counterexamples() const;

 private:
  struct Smallest : Counterexample {
    Message message;
    std::optional<Request> smaller;
    std::string case_id;
    // New failures come before known ones, then earlier operations, then small requests.
    std::tuple<bool, std::size_t, std::size_t> rank;
    bool needs_history = false;
  };

  void shrink(Rule rule, Smallest& kept, Subject& subject, Evidence& evidence);

  std::map<Rule, Smallest> smallest_;
  std::map<Rule, std::vector<std::string>> case_ids_;
  std::size_t allowance_ = std::size_t{24} << 20;  // bytes of requests, for all the shrinking
};

}  // namespace posewire::suite
