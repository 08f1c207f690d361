#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

std::string terminal_report(const Results& results, bool colour);
std::string json_report(const Results& results);
std::string junit_report(const Results& results);
std::string html_report(const Results& results);
// For the page of a CI job.
std::string markdown_report(const Results& results);

// Throws InputError for a file that is no report.
Results read_json_report(TextFile file);

}  // namespace posewire::suite
