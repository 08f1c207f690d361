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

}  // namespace posewire::suite
