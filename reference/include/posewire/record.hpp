// spec/record.md
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "posewire/bits.hpp"
#include "posewire/table.hpp"

namespace posewire {

struct Pose {
  std::uint8_t count = 0;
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
