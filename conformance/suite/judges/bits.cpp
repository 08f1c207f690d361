#include "judges/bits.hpp"

#include <fmt/format.h>

#include "judges/describe.hpp"
#include "protocol/layout.hpp"

namespace posewire::suite {
namespace {

// `flip` is xored into each bit's position: 7 fills bytes from the top, and 24 swaps the bytes of
// each 32-bit word.
Record read_lanes(const Table& table, const Bytes& bytes, std::size_t flip, bool highest_first) {
  const auto lane_bits = table.lane_bits();
  Record record{};
  std::size_t position = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < lane_bits[lane]; ++i, ++position) {
      const bool in_whole_word = position / 32 < bytes.size() / 4;
      const Word bit = bits_at(bytes, position ^ (in_whole_word ? flip : flip & 7), 1);
      record[lane] |= bit << (highest_first ? lane_bits[lane] - 1 - i : i);
    }
  }
  return record;
}

}  // namespace

std::vector<Record> in_other_bit_orders(const Table& table, const Bytes& bytes) {
  return {read_lanes(table, bytes, 7, true), read_lanes(table, bytes, 7, false),
          read_lanes(table, bytes, 0, true), read_lanes(table, bytes, 24, false)};
}

std::vector<std::string> padding_faults(const Bytes& bytes, std::size_t bits) {
  std::vector<std::string> faults;
  const std::size_t size = (bits + 7) / 8;
  if (bytes.size() != size) faults.push_back(difference("number of bytes", size, bytes.size()));
  const auto padding_bits = static_cast<int>(size * 8 - bits);
  if (const Word padding = bits_at(bytes, bits, padding_bits); padding != 0) {
    faults.push_back(difference(fmt::format("padding from bit {}", bits),
                                std::string(padding_bits, '0'),
                                fmt::format("{:0{}b}", padding, padding_bits)));
  }
  return faults;
}

}  // namespace posewire::suite
