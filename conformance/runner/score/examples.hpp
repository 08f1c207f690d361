#pragma once

#include <map>
#include <tuple>

#include "diagnosis/diagnose.hpp"
#include "diagnosis/repetition.hpp"
#include "score/tallies.hpp"

namespace posewire::suite {

// For each broken rule, the cases that broke it and the smallest of them.
class Examples {
 public:
  void note_asked(const JudgedCase& judged);
  void add(const JudgedCase& judged, const FindingInScope& scoped_finding);
  // Shrinks each example, and puts it to a fresh codec to see whether it fails on its own. What is
  // asked on the way joins the evidence.
  void settle(Inquiry& inquiry, Evidence& evidence);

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
    Repetition repetition;
    std::vector<Request> just_before;
  };

  void shrink(Rule rule, Smallest& kept, Inquiry& inquiry, Evidence& evidence);
  static void try_trial_again(Smallest& kept, Inquiry& inquiry);

  std::deque<Request> recent_;
  std::array<std::optional<Request>, kOps> firsts_;
  std::map<Rule, Smallest> smallest_;
  std::map<Rule, std::vector<std::string>> case_ids_;
  std::size_t allowance_ = std::size_t{24} << 20;  // bytes of requests, for all the shrinking
  std::size_t allowance_to_simplify_ = std::size_t{12} << 20;
};

}  // namespace posewire::suite
