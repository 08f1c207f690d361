#pragma once

#include "mutants/variant_codec.hpp"

namespace posewire::suite {

class VariantCodec::Writer {
 public:
  explicit Writer(const VariantCodec& codec) : codec_(codec) {}

  void write(Word value, int bits);
  void write_lane(Word value, int bits);
  void write_varint(Word value);
  std::size_t size() const { return size_; }
  Bytes bytes() const;
  template <class T>
  op::Written<T> finish() const {
    return {bytes(),
            static_cast<Word>(codec_.has("bits-rounded-to-bytes") ? bytes().size() * 8 : size_)};
  }

 private:
  const VariantCodec& codec_;
  Bytes bytes_;
  std::size_t size_ = 0;
  Word spilt_ = 0;
};

// Past the end it reads zeros, and remembers that it failed.
class VariantCodec::Reader {
 public:
  Reader(const VariantCodec& codec, const Bytes& bytes);

  Word read(int bits);
  Word read_lane(int bits);
  Word read_varint();
  bool at_end() const { return position_ >= bytes_.size() * 8; }
  bool failed() const { return failed_; }
  bool accepts_what_follows() const;
  Word bits_read() const;

 private:
  const VariantCodec& codec_;
  Bytes bytes_;
  std::size_t position_ = 0;
  bool failed_ = false;
};

}  // namespace posewire::suite
