// What `posewire explain` says.
#pragma once

#include <optional>
#include <string>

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
};

Explained explain_packet(const Packet& packet);

}  // namespace posewire::suite
