// What `posewire explain` says.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/game_types.hpp"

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

// What is known of a snapshot from those before it.
struct SnapshotContext {
  std::vector<Values> rebuilt;  // each entry's record, or no values
  bool lanes_are_trusted = true;
  std::optional<Entity> entity;  // the entries of others are left out
};

// Rotations and positions are shown only if nothing speaks against the registry.
Explained explain_snapshot(const GameTypes& types, const Bytes& bytes,
                           const SnapshotContext& context = {});

}  // namespace posewire::suite
