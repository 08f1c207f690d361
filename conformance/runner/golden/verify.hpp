#pragma once

#include <string>
#include <vector>

#include "vectors/files.hpp"

namespace posewire::suite {

// How the files in `folder` differ from `expected`, a line for each file and case. Empty if they
// do not. The last of `expected` is the manifest of the others.
std::vector<std::string> vector_differences(const std::string& folder,
                                            const std::vector<VectorFile>& expected);

}  // namespace posewire::suite
