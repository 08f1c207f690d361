// The text of a list of known failures.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/results.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxKnownEntries = 20'000;

// Empty for a blank line or a comment.
std::string pattern_on(std::string_view line);
inline bool has_wildcards(std::string_view pattern) {
  return pattern.find_first_of("*?") != std::string_view::npos;
}

// The old list without the entries that the run found stale, and with what failed anew.
std::string updated_known_list(std::optional<TextFile> old_list, const Results& results);

}  // namespace posewire::suite
