#pragma once

#include <string>
#include <vector>

#include "report/results.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

std::string terminal_report(const Results& results, bool colour);
std::string json_report(const Results& results);
std::string junit_report(const Results& results);
std::string html_report(const Results& results);
// A file for --known-failures that lists everything that failed.
std::string known_failures_report(const Results& results);

// Both throw InputError: for a file that is no report, and for shards that are not one whole run.
Results read_json_report(TextFile file);
Results merge_shards(std::vector<Results> shards);

}  // namespace posewire::suite
