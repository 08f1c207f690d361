// Tables as people type them.
#pragma once

#include <string_view>

#include "protocol/message.hpp"

namespace posewire::suite {

// `full`, `uniform:6`, a list such as `10,10,8` or `10x4,8x4,6x16`, a suffix, or a type name.
// Throws InputError.
Table parse_table(std::string_view text);
// The shortest of those spellings.
std::string spelling_of(const Table& table);
std::string describe(const Widths& widths);  // "10x4,8x4,6x16"
// The widths that a suffix such as "AAAA88886666666666666666" spells.
Widths widths_from_suffix(std::string_view suffix);

// Full, the uniform ones, and 10x4,8x4,6x16.
std::vector<Table> standard_tables();

}  // namespace posewire::suite
