// read_mixed_snapshot() for speed: it allocates nothing once warm, and keeps what it read before a
// fault. A test and a fuzzer hold it to the reference.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "posewire/mixed.hpp"
#include "trace/frame.hpp"

namespace posewire::suite {

struct ParsedLane {
  Word value = 0;         // the field; once its entry is rebuilt, the lane's value
  std::uint8_t bits = 0;  // with its flag and size
  std::uint8_t size = Change::kWhole;
  bool sent = true;
};

struct ParsedEntry {
  Entity entity = 0;
  Word wire_index = 0;
  Tick captured = 0;
  Word distance = 0;  // 0 for a whole record
  Word bits = 0;      // from its leading 1 to its end
  Word body_bits = 0;
  std::size_t first_lane = 0;
  std::size_t lanes = 0;
  bool rebuilt = false;  // its lanes hold the record that was sent

  bool is_delta() const { return distance != 0; }
  Tick baseline() const { return captured - distance; }
};

enum class SnapshotEnd { exact, with_data_left, unknown_type, fault };

struct ParsedSnapshot {
  Tick tick = 0;
  std::vector<Entity> removals;
  std::vector<ParsedEntry> entries;
  std::vector<ParsedLane> lanes;
  SnapshotEnd ending = SnapshotEnd::exact;
  std::size_t opening_bits = 0;  // the tick and the removals
  std::size_t bits = 0;          // up to its final 0
  Word unknown_type = 0;
  bool has_long_varint = false;

  std::span<ParsedLane> lanes_of(const ParsedEntry& entry) {
    return std::span(lanes).subspan(entry.first_lane, entry.lanes);
  }
  Values values_of(const ParsedEntry& entry) const;
};

// Why a snapshot has SnapshotEnd::fault, in the reference's words, under a rule of the receiver.
Error fault_in(ByteSpan bytes, const TypeLanes& types);

class SnapshotParser {
 public:
  explicit SnapshotParser(TypeLanes types) : types_(std::move(types)) {}

  const TypeLanes& types() const { return types_; }
  // The result is valid until the next call.
  ParsedSnapshot& parse(ByteSpan bytes);

 private:
  Word take(int bits);
  Word take_varint();
  void take_record(const Lanes& lanes, ParsedLane* out);
  void take_delta(const Lanes& lanes, ParsedLane* out);
  SnapshotEnd take_lists();

  TypeLanes types_;
  ParsedSnapshot snapshot_;
  Bytes padded_;  // with zeros enough that the end need only be looked for between entries
  std::size_t position_ = 0;
  std::size_t end_ = 0;
  bool bad_varint_ = false;
};

}  // namespace posewire::suite
