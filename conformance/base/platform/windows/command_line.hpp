// Windows hands a program one line, which the program splits into words itself.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace posewire::suite {

struct CommandLine {
  std::filesystem::path program;
  std::wstring line;
};

// What gives the command's program exactly those words.
// Throws std::system_error if there is no such program, and std::invalid_argument if nothing does.
CommandLine command_line_for(const std::vector<std::string>& command);

}  // namespace posewire::suite
