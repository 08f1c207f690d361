// What `init` writes for each language, and the commands that check it.
#pragma once

#include <string_view>
#include <vector>

namespace posewire::suite {

// A file of a kit and its place in a new project. If `from` ends in a slash, it stands for the
// files directly in that folder.
struct Placement {
  std::string_view from;
  std::string_view to;
};

struct ProjectLayout {
  std::string_view main_file;
  std::vector<Placement> files;
};

using Commands = std::vector<std::string_view>;

struct Kit {
  std::string_view language;
  std::string_view needs;
  std::vector<Placement> shared;
  ProjectLayout starter;
  ProjectLayout hook;  // the starter for a decoder
  ProjectLayout example;
  Commands commands;
  Commands windows_commands;  // empty if they are the same
  std::string_view advice;
};

const std::vector<Kit>& kits();

}  // namespace posewire::suite
