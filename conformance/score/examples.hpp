#pragma once

#include <map>

#include "score/tallies.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

// For each broken rule, the cases that broke it and the smallest of them.
class Examples {
 public:
  void add(const JudgedCase& judged, const Charge& charge);
  // Asks a fresh codec for each example, to find those that depend on earlier requests.
  void confirm(Subject& subject);

  // In the order of the rules.
  std::vector<Failure> failures() const;
  OpSet operations_shown(Rule rule) const;

 private:
  struct Specimen {
    Finding finding;
    std::string case_id;
    std::vector<Exchange> exchanges;
    std::pair<bool, std::size_t> rank;  // new failures come before known ones, then small ones
    bool needs_history = false;
  };

  static void confirm(Specimen& specimen, Subject& subject);

  std::map<Rule, Specimen> specimens_;
  std::map<Rule, std::vector<std::string>> case_ids_;
};

}  // namespace posewire::suite
