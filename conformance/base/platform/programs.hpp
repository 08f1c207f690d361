// Where programs are, and the libraries that they load.
#pragma once

#include <filesystem>
#include <string>

namespace posewire::suite {

std::string own_executable();
int processor_count();

// The file that starting `program` would run.
std::filesystem::path find_program(const std::string& program);

// Loads a shared library for good. Null if it lacks the symbol; throws std::runtime_error, with
// the system's words, if it cannot be loaded.
void* load_symbol(const std::string& library, const char* symbol);

}  // namespace posewire::suite
