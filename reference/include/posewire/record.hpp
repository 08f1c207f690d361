// spec/record.md
//
// A record is a whole pose on the wire: the count, then all 24 slots, used or not. So its length
// depends on the table alone, and a delta can compare two records lane by lane.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "posewire/bits.hpp"
#include "posewire/table.hpp"

namespace posewire {

struct Pose {
  std::uint8_t count = 0;  // how many of the slots mean anything
  std::array<Word, kSlots> packed{};
  bool operator==(const Pose&) const = default;
};

// The lanes as they travel: the count, then the narrowed slots.
using Record = std::array<Word, kLanes>;

Record to_record(const Table& table, const Pose& pose);
Pose to_pose(const Table& table, const Record& record);

int record_bits(const Table& table);
void write_record(BitWriter& writer, const Table& table, const Record& record);
Result<Record> read_record(BitReader& reader, const Table& table);

// "count", "slot 0" .. "slot 23"
std::string lane_name(int lane);

}  // namespace posewire
