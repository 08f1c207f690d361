#include "posewire/bits.hpp"

#include <algorithm>
#include <string>

namespace posewire {
namespace {

Word low_bits(Word value, int bits) { return value & ((Word{1} << bits) - 1); }

Error cut_short(std::string_view field, std::size_t offset, int wanted, std::size_t left) {
  return {
      "BIT-4", std::string(field), offset,
      "cut short: " + std::to_string(wanted) + " bits wanted, " + std::to_string(left) + " left"};
}

}  // namespace

void BitWriter::write(Word value, int bits) {
  for (int done = 0; done < bits;) {  // a byte's share at a time
    const int place = static_cast<int>(bits_written_ % 8);
    const int share = std::min(bits - done, 8 - place);
    if (place == 0) bytes_.push_back(0);  // BIT-2: what is never written stays zero
    bytes_.back() |= static_cast<std::uint8_t>(low_bits(value >> done, share) << place);  // BIT-1
    bits_written_ += share;
    done += share;
  }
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
  Word value = 0;
  for (int done = 0; done < bits;) {  // BIT-3: nothing past the field is looked at
    const int place = static_cast<int>(bits_read_ % 8);
    const int share = std::min(bits - done, 8 - place);
    value |= low_bits(bytes_[bits_read_ / 8] >> place, share) << done;  // BIT-1
    bits_read_ += share;
    done += share;
  }
  return value;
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
