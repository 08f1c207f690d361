#pragma once

#include <string>
#include <vector>

namespace posewire::suite {

// What shell_command() gives on Windows.
std::string powershell_command(const std::vector<std::string>& words);

}  // namespace posewire::suite
