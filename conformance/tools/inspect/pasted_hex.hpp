#pragma once

#include <string_view>

#include "posewire/bits.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxPastedBytes = std::size_t{1} << 16;

// Hex in either case, with any of spaces, commas, dashes, colons, `0x` and `\x`; or a dump with
// offsets, as od, xxd, hexdump -C, tcpdump and Wireshark write it. Throws InputError.
Bytes parse_pasted_hex(std::string_view text);

}  // namespace posewire::suite
