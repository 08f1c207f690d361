#pragma once

#include <string>
#include <vector>

#include "vectors/files.hpp"

namespace posewire::suite {

// How the files in `folder` differ from `expected`, a line for each file and case. Empty if they
// do not. The last of `expected` is the manifest of the others.
std::vector<std::string> vector_differences(const std::string& folder,
                                            const std::vector<VectorFile>& expected);

VectorFile vector_schema();
// A folder need not have one.
bool has_stale_schema(const std::string& folder);
// A line for each other JSON file there whose cases a loop over *.json would run, or would trip on.
std::vector<std::string> stray_vector_files(const std::string& folder);

}  // namespace posewire::suite
