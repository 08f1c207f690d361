// A bit stream cut into named fields, as far as it parses.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite {

struct BitField {
  std::string name;
  std::size_t offset = 0;
  int bits = 0;  // up to 40, for a varint
  Word value = 0;
  std::optional<int> lane;  // set if the field is a lane's content
};

struct Layout {
  std::vector<BitField> fields;
  std::size_t bits = 0;       // how many parsed
  std::optional<Error> stop;  // why the rest did not
};

Layout record_layout(const Table& table, const Bytes& bytes);
Layout delta_layout(const Table& table, const Bytes& bytes);
// With no wire index, every entry is taken for a pose.
Layout snapshot_layout(const Table& table, std::optional<Word> wire_index, const Bytes& bytes);

// Up to 32 bits from anywhere; those past the end are 0.
Word bits_at(const Bytes& bytes, std::size_t offset, int bits);
// True unless the bytes are just `bits` bits and zero padding.
bool has_trailing_data(const Bytes& bytes, std::size_t bits);

}  // namespace posewire::suite
