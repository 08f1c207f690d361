// The program's standard streams.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>

namespace posewire::suite {

inline constexpr int kStandardOutput = 1;

// Makes them carry bytes unchanged, and a terminal show UTF-8 and colour. Call it first.
void prepare_standard_streams();

bool output_takes_colour();
bool errors_go_to_terminal();
bool input_is_terminal();

// Waits for some input, not for enough to fill the buffer. Gives 0 at its end.
std::size_t read_standard_input(std::span<char> buffer);
// Takes standard output for the caller alone. Whatever else is printed goes to standard error.
std::FILE* reserve_standard_output();

// The stream of ours that a path stands for: /dev/stderr, /dev/fd/3, a link to one of those, or the
// file that the shell has made our standard output.
std::optional<int> descriptor_behind(const std::filesystem::path& path);
// Closing the result leaves the descriptor open. Null, with errno set, if it cannot be written.
std::FILE* open_descriptor(int descriptor);
// A name under which the file behind a descriptor can be compared with others.
std::filesystem::path path_of_descriptor(int descriptor);

}  // namespace posewire::suite
