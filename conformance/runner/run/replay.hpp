#pragma once

#include "score/scorer.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

// Both throw InputError for a file that is empty or damaged, and for level `behaviour`.
Results replay_recordings(const std::vector<std::string>& paths, const RunOptions& options);
// Pairs requests with replies by id. A request without a reply fails.
Results replay_offline(const std::string& requests_path, const std::string& replies_path,
                       const RunOptions& options);

// Judges each line of one recording. Returns how many there were.
std::size_t replay_lines(TextFile& file, Scorer& scorer);

}  // namespace posewire::suite
