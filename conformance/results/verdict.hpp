// What the results add up to, in the words that all reports share.
#pragma once

#include "results/results.hpp"

namespace posewire::suite {

struct Verdict {
  std::string_view code;  // for programs; docs/reports.md lists them
  std::string_view title;
  std::string detail;
  int exit_status = 0;
};

Verdict verdict_of(const Results& results);

// What is wrong with the --known-failures file, a line for each entry.
std::vector<std::string> stale_known_entries(const Results& results);

enum class Mark { none, pass, fail, known, note };

struct Cell {
  Mark mark = Mark::none;
  std::string text;
};
Cell cell_of(const Tally& tally, bool advisory = false);
// Such as "not offered: send". Empty if the part was checked in full.
std::string remark_on(const Results& results, const PartResult& part);
// Such as "level exact, seed 1, 200 cases a property".
std::string settings_of(const Results& results);
std::string exhaustive_summary(const ExhaustiveTally& tally);

// A failure, and the others that its cause explains.
struct FailureGroup {
  const Failure* lead = nullptr;
  std::vector<const Failure*> consequences;
};
// Root causes first; known and advisory failures last.
std::vector<FailureGroup> failure_groups(const Results& results);
Mark mark_of(const Results& results, const Failure& failure);
std::string_view label_of(Mark mark);  // "FAIL", "KNOWN", "NOTE"

// The lines under a failure's heading. Requests longer than `request_limit` are cut.
std::vector<std::string> failure_lines(const Results& results, const FailureGroup& group,
                                       std::size_t request_limit);

}  // namespace posewire::suite
