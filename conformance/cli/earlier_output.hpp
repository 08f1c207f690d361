// Telling our own earlier output from a file of the user's, which must never be replaced unasked.
#pragma once

#include <filesystem>

namespace posewire::suite {

// Any report may replace any other. The rest can be inputs too, so each replaces only its own kind.
enum class OutputKind {
  report,
  merged_report,
  recording,
  known_failures,
  capture,
  clip,
  vectors,
  named_as_input  // the user has said what it is, and wants it updated
};

// Whether that file is empty, or plausibly an output of that kind, of this release or an earlier
// one.
bool is_earlier_output(const std::filesystem::path& file, OutputKind kind);

}  // namespace posewire::suite
