// Tables and bytes as people type and paste them. Both throw InputError.
#pragma once

#include <string_view>

#include "protocol/message.hpp"

namespace posewire::suite {

// `full`, `uniform:6`, a list such as `10,10,8` or `10x4,8x4,6x16`, a suffix, or a type name.
Table parse_table(std::string_view text);
// The shortest of those spellings.
std::string spelling_of(const Table& table);

inline constexpr std::size_t kMaxPastedBytes = std::size_t{1} << 16;
// Hex in either case, with any of spaces, commas, dashes, colons, `0x` and `\x`.
Bytes parse_pasted_hex(std::string_view text);

}  // namespace posewire::suite
