// The words that all reports share.
#pragma once

#include "results/verdict.hpp"

namespace posewire::suite {

// What is wrong with the --known-failures file, a line for each entry.
std::vector<std::string> stale_known_entries(const Results& results);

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

std::string_view label_of(Mark mark);  // "FAIL", "KNOWN", "NOTE"

// The lines under a failure's heading. Requests longer than `request_limit` are cut.
std::vector<std::string> failure_lines(const Results& results, const FailureGroup& group,
                                       std::size_t request_limit, bool with_cause = true);

}  // namespace posewire::suite
