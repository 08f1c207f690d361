#pragma once

#include <string>

namespace posewire::suite {

// Writes a kit's starter adapter into `folder`, and returns what to do next. Throws InputError for
// an unknown language, and rather than replace a file.
std::string write_starter(const std::string& language, const std::string& folder);

}  // namespace posewire::suite
