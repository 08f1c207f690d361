#include "mutants/variant_bits.hpp"

#include <algorithm>
#include <utility>

namespace posewire::suite {
namespace {

Word reversed(Word value, int bits) {
  Word result = 0;
  for (int i = 0; i < bits; ++i) result |= ((value >> i) & 1) << (bits - 1 - i);
  return result;
}

// Each rearrangement is its own inverse, so this serves the writer and the reader.
Bytes rearranged(Bytes bytes, bool from_top, bool big_endian_words) {
  for (std::uint8_t& byte : bytes) {
    if (from_top) byte = static_cast<std::uint8_t>(reversed(byte, 8));
  }
  for (auto word = bytes.begin(); big_endian_words && bytes.end() - word >= 4; word += 4)
    std::reverse(word, word + 4);
  return bytes;
}

std::uint64_t mask(int bits) { return (std::uint64_t{1} << bits) - 1; }
std::size_t whole_bytes(std::size_t bits) { return (bits + 7) / 8; }

}  // namespace

void VariantCodec::Writer::write(Word value, int bits) {
  if (codec_.has("write-mask-shift-32") && bits == 32) value = 0;
  if (codec_.has("msb-first") || codec_.has("fields-high-bit-first")) value = reversed(value, bits);
  std::uint64_t shifted = (value & mask(bits)) << (size_ % 8);
  if (codec_.has("accumulator-32")) shifted &= mask(32);
  std::size_t at = size_ / 8;
  size_ += bits;
  bytes_.resize(whole_bytes(size_));
  for (; at < bytes_.size(); ++at, shifted >>= 8) bytes_[at] |= static_cast<std::uint8_t>(shifted);
}

void VariantCodec::Writer::write_lane(Word value, int bits) {
  if (codec_.has("lanes-byte-aligned")) write(0, static_cast<int>((8 - size_ % 8) % 8));
  write(value | std::exchange(spilt_, 0), bits);
  const bool is_slot = bits > kCountBits;
  if (codec_.has("lane-spills") && is_slot && (value >> (bits - 1)) != 0)
    spilt_ = static_cast<Word>(mask(32 - bits));
}

void VariantCodec::Writer::write_varint(Word value) {
  const int groups = std::max(varint_bits(value) / 8, codec_.has("sender-long-varints") ? 2 : 1);
  for (int group = 1; group < groups; ++group, value >>= 7) write((value & 0x7F) | 0x80, 8);
  write(value, 8);
}

Bytes VariantCodec::Writer::bytes() const {
  Bytes bytes = bytes_;
  if (codec_.has("padding-ones") && size_ % 8 != 0)
    bytes.back() |= static_cast<std::uint8_t>(0xFF << (size_ % 8));
  if (codec_.has("extra-padding-byte")) bytes.resize(size_ / 8 + 1);
  if (codec_.has("pads-to-words")) bytes.resize((size_ + 31) / 32 * 4);
  return rearranged(bytes, codec_.has("msb-first") || codec_.has("bytes-filled-from-top"),
                    codec_.has("big-endian-words"));
}

VariantCodec::Reader::Reader(const VariantCodec& codec, const Bytes& bytes)
    : codec_(codec),
      bytes_(rearranged(bytes, codec.has("msb-first") || codec.has("bytes-filled-from-top"),
                        codec.has("big-endian-words"))) {}

Word VariantCodec::Reader::read(int bits) {
  const std::size_t end = position_ + bits;
  bool fits = end <= bytes_.size() * 8;
  if (codec_.has("needs-spare-bit")) fits = end < bytes_.size() * 8;
  if (codec_.has("length-rounded-down")) fits = end / 8 <= bytes_.size();
  if (!fits && !codec_.has("reads-zeros-past-end")) failed_ = true;

  std::uint64_t window = 0;
  for (std::size_t at = position_ / 8; at < std::min(whole_bytes(end), bytes_.size()); ++at) {
    const bool extended = codec_.has("sign-extended-bytes") && bytes_[at] >= 0x80;
    window |= (bytes_[at] | (extended ? ~mask(8) : 0)) << (8 * (at - position_ / 8));
  }
  const auto value = static_cast<Word>((window >> (position_ % 8)) & mask(bits));
  position_ = end;
  if (codec_.has("read-mask-shift-32") && bits == 32) return 0;
  return codec_.has("msb-first") || codec_.has("fields-high-bit-first") ? reversed(value, bits)
                                                                        : value;
}

Word VariantCodec::Reader::read_lane(int bits) {
  if (codec_.has("lanes-byte-aligned")) position_ = whole_bytes(position_) * 8;
  return read(bits);
}

Word VariantCodec::Reader::read_varint() {
  Word value = 0;
  for (int shift = 0; shift <= 28; shift += 7) {
    const Word group = read(8);
    value |= (group & 0x7F) << shift;
    if (shift == 28 && group > 0x0F && !codec_.has("varint-overflow")) break;
    if (shift > 0 && group == 0 && codec_.has("refuses-long-varints")) break;
    if ((group & 0x80) == 0) return value;
  }
  failed_ = true;
  return 0;
}

bool VariantCodec::Reader::accepts_what_follows() const {
  if (codec_.has("refuses-trailing-bytes") && bytes_.size() > whole_bytes(position_)) return false;
  const bool dirty =
      position_ % 8 != 0 && !at_end() && (bytes_[position_ / 8] >> (position_ % 8)) != 0;
  return !(dirty && codec_.has("refuses-dirty-padding"));
}

Word VariantCodec::Reader::bits_read() const {
  return static_cast<Word>(codec_.has("bits-rounded-to-bytes") ? whole_bytes(position_) * 8
                                                               : position_);
}

}  // namespace posewire::suite
