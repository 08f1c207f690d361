#include "posewire/bits.hpp"

#include <string>

namespace posewire {
namespace {

std::uint64_t low_bits(int count) { return (std::uint64_t{1} << count) - 1; }

}  // namespace

// Bit n of the stream is bit n % 8 of byte n / 8, and a field goes lowest bit first (BIT-1).
void BitWriter::write(Word value, int bits) {
  const std::size_t start = bits_written_;
  bits_written_ += bits;
  while (8 * bytes_.size() < bits_written_) bytes_.push_back(0);  // BIT-2: padding stays zero
  std::uint64_t field = (value & low_bits(bits)) << (start % 8);
  for (std::size_t byte = start / 8; byte < bytes_.size(); ++byte, field >>= 8)
    bytes_[byte] |= static_cast<std::uint8_t>(field);
}

// A varint is 7 bits of the number at a time, lowest first. The eighth bit says that more follow.
void BitWriter::write_varint(Word value) {
  while (value > 0x7F) {  // BIT-5
    write((value & 0x7F) | 0x80, 8);
    value >>= 7;
  }
  write(value, 8);
}

// It never looks past the field, so padding and trailing bytes cannot matter (BIT-3).
Result<Word> BitReader::read(int bits, std::string_view field) {
  if (static_cast<std::size_t>(bits) > bits_left()) {
    return Error{"BIT-4", std::string(field), bits_read_,
                 "cut short: " + std::to_string(bits) + " bits wanted, " +
                     std::to_string(bits_left()) + " left"};
  }
  const std::size_t start = bits_read_;
  bits_read_ += bits;
  std::uint64_t window = 0;  // the bytes that the field touches: five at the most
  for (std::size_t byte = (bits_read_ + 7) / 8; byte > start / 8; --byte)
    window = window << 8 | bytes_[byte - 1];
  return static_cast<Word>((window >> (start % 8)) & low_bits(bits));
}

Result<Word> BitReader::read_varint(std::string_view field) {
  const std::size_t start = bits_read_;
  Word value = 0;
  for (int shift = 0;; shift += 7) {
    Result<Word> group = read(8, field);
    if (!group) return group;
    // Four groups hold 28 bits, so the fifth has room for only four more.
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
