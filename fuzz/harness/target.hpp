#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/bits.hpp"

namespace posewire::suite {

using FuzzInput = std::span<const std::uint8_t>;

// A fuzzer's command line, from its own name on. An adapter's command may follow "--".
using Arguments = std::vector<std::string>;

// libFuzzer leaves alone the flags that start with two dashes, so ours do.
// Gives VALUE for --name=VALUE, and "" for --name.
std::optional<std::string> own_flag(const Arguments& arguments, std::string_view name);
// The files and folders for libFuzzer.
Arguments paths_in(const Arguments& arguments);
// Gives VALUE for the last -name=VALUE.
std::optional<std::string> libfuzzer_flag(const Arguments& arguments, std::string_view name);
bool is_on(const Arguments& arguments, std::string_view name);
// Whether libFuzzer is to merge corpora or minimise a crash, and so expects inputs to fail.
bool sorts_inputs(const Arguments& arguments);
// Whether libFuzzer will start this program again, which it does through the shell, unquoted.
bool starts_copies(const Arguments& arguments);

// Once only. libFuzzer hands them on to the copies that it starts.
void give_to_libfuzzer(const Arguments& arguments, int& argc, char**& argv);

// If there is a --write-seeds=DIR, this writes the seeds there and ends the program.
void write_seeds_if_asked(const Arguments& arguments, const std::vector<Bytes>& seeds);

int status_of_a_finding(const Arguments& arguments);
// From the status that libFuzzer or a sanitiser ended with. Both use 1, and for anything.
int exit_status(int status, bool was_fuzzing, const Arguments& arguments);
[[noreturn]] void exit_with_error(std::string_view message);

}  // namespace posewire::suite
