#include "posewire/bits.hpp"

#include <string>

namespace posewire {
namespace {

// A field and the bits before it in its first byte.
using Window = std::uint64_t;

Window low_bits(Window value, int bits) { return value & ((Window{1} << bits) - 1); }

Error cut_short(std::string_view field, std::size_t offset, int wanted, std::size_t left) {
  return {
      "BIT-4", std::string(field), offset,
      "cut short: " + std::to_string(wanted) + " bits wanted, " + std::to_string(left) + " left"};
}

}  // namespace

void BitWriter::write(Word value, int bits) {
  const std::size_t place = bits_written_ % 8;
  Window window = low_bits(value, bits) << place;  // BIT-1; BIT-2: all above it is zero
  if (place > 0) {
    window |= bytes_.back();
    bytes_.pop_back();
  }
  bits_written_ += bits;
  for (; bytes_.size() * 8 < bits_written_; window >>= 8)
    bytes_.push_back(static_cast<std::uint8_t>(window));
}

void BitWriter::write_varint(Word value) {
  while (value > 0x7F) {  // BIT-5
    write((value & 0x7F) | 0x80, 8);
    value >>= 7;
  }
  write(value, 8);
}

Result<Word> BitReader::read(int bits, std::string_view field) {
  if (static_cast<std::size_t>(bits) > bits_left()) {
    return cut_short(field, bits_read_, bits, bits_left());
  }
  const std::size_t start = bits_read_;
  bits_read_ += bits;
  Window window = 0;
  for (std::size_t byte = (bits_read_ + 7) / 8; byte > start / 8; --byte)
    window = window << 8 | bytes_[byte - 1];                      // BIT-1
  return static_cast<Word>(low_bits(window >> start % 8, bits));  // BIT-3: only the field counts
}

Result<Word> BitReader::read_varint(std::string_view field) {
  const std::size_t start = bits_read_;
  Word value = 0;
  for (int shift = 0;; shift += 7) {
    Result<Word> group = read(8, field);
    if (!group) return group;
    if (shift == 28 && *group > 0x0F) {
      return Error{"BIT-7", std::string(field), start, "the varint's fifth group is above 0x0F"};
    }
    value |= (*group & 0x7F) << shift;
    if ((*group & 0x80) == 0) return value;  // BIT-6: a longer spelling is as good
  }
}

int varint_bits(Word value) {
  int bits = 8;
  for (; value > 0x7F; value >>= 7) bits += 8;
  return bits;
}

}  // namespace posewire
