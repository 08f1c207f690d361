#pragma once

#include <string>

#include "protocol/values.hpp"

namespace posewire::suite {

enum class Project { starter, example };

// "c, csharp, ... or typescript"
std::string kit_languages();

// Writes a kit's starter or example into `folder`, and returns what to do next. A decoder's
// starter is the one with a single hook. Throws InputError for an unknown language, and rather than
// replace a file.
std::string write_project(const std::string& language, Project project, const std::string& folder,
                          Role role = Role::both);

}  // namespace posewire::suite
