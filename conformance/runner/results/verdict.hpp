// What the results add up to.
#pragma once

#include "results/results.hpp"

namespace posewire::suite {

struct Verdict {
  std::string_view code;  // for programs; docs/reports.md lists them
  std::string_view title;
  std::string detail;
  int exit_status = 0;
  bool continues_the_title = false;  // the detail does, as in "CONFORMS at level wire"
};

Verdict verdict_of(const Results& results);

// The operations that a verdict still needs, in words. Empty if there are none.
std::string what_is_lacking(const Results& results);
// For a run that lacks operations: options with which the same codec would get a verdict.
std::vector<std::string> options_for_a_verdict(const Results& results);

enum class Staleness { none, now_passes, matches_nothing };
Staleness staleness_of(const Results& results, const KnownEntry& entry);

enum class Mark { none, pass, fail, known, note };
Mark mark_of(const Results& results, const Verdict& verdict);

// By chapter, each with those that follow from it; known and advisory failures last.
void put_roots_first(Results& results);

// A failure, and those that follow from it.
struct FailureGroup {
  const Failure* lead = nullptr;
  std::vector<const Failure*> consequences;
};
std::vector<FailureGroup> failure_groups(const Results& results);
Mark mark_of(const Results& results, const Failure& failure);

}  // namespace posewire::suite
