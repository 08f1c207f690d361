// What `posewire explain` says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite {

struct Packet {
  Table table;
  Bytes bytes;
  std::optional<Bytes> baseline;  // with one, the bytes are a delta
  bool is_snapshot = false;
  std::optional<Word> wire_index;
};

struct Explained {
  std::string text;
  bool parsed = false;
  bool doubted = false;  // the bytes speak against the types that they were read with
};

Explained explain_packet(const Packet& packet);

// The count, or a slot's fields and its rotation.
std::string meaning_of_lane(const Table& table, int lane, Word value);
// Full, the uniform ones, and 10x4,8x4,6x16.
std::vector<Table> standard_tables();

}  // namespace posewire::suite
