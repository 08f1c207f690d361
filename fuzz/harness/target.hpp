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

// libFuzzer leaves alone the flags that start with two dashes, so ours do.
// Gives VALUE for --name=VALUE, and "" for --name.
std::optional<std::string> own_flag(const std::vector<std::string>& arguments,
                                    std::string_view name);

// If there is a --write-seeds=DIR, this writes the seeds there and ends the program.
void write_seeds_if_asked(const std::vector<std::string>& arguments,
                          const std::vector<Bytes>& seeds);

[[noreturn]] void exit_with_error(std::string_view message);

}  // namespace posewire::suite
