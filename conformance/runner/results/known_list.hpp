// Writing a list of known failures.
#pragma once

#include <optional>
#include <string>

#include "results/results.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

// The old list without the entries that the run found stale, and with what failed anew.
std::string updated_known_list(std::optional<TextFile> old_list, const Results& results);

}  // namespace posewire::suite
