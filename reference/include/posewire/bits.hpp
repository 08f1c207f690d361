// spec/bits.md
//
// Everything in the format is a run of fields, each 0 to 32 bits wide, with no gaps between them.
// No field carries its own width: writer and reader must agree on every one, which is why a single
// wrong width turns all that follows into plausible nonsense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "posewire/result.hpp"

namespace posewire {

using Word = std::uint32_t;
using Bytes = std::vector<std::uint8_t>;

class BitWriter {
 public:
  // Appends the low `bits` (0..32) bits of `value`.
  void write(Word value, int bits);
  void write_varint(Word value);

  const Bytes& bytes() const { return bytes_; }
  std::size_t bits_written() const { return bits_written_; }

 private:
  Bytes bytes_;
  std::size_t bits_written_ = 0;
};

// All input passes through this reader, which makes the library's only bounds check.
// It does not own the bytes.
class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  // Takes the next `bits` (0..32) bits. `field` names them in an error.
  Result<Word> read(int bits, std::string_view field);
  Result<Word> read_varint(std::string_view field);

  std::size_t bits_read() const { return bits_read_; }
  std::size_t bits_left() const { return bytes_.size() * 8 - bits_read_; }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t bits_read_ = 0;
};

// The length of the shortest spelling.
int varint_bits(Word value);

}  // namespace posewire
