#pragma once

#include <string>

namespace posewire::suite {

enum class Project { starter, example };

// "c, csharp, ... or typescript"
std::string kit_languages();

// Writes a kit's starter or example into `folder`, and returns what to do next. Throws InputError
// for an unknown language, and rather than replace a file.
std::string write_project(const std::string& language, Project project, const std::string& folder);

}  // namespace posewire::suite
