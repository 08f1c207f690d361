#include "posewire/record.hpp"

#include <algorithm>

#include "posewire/narrowing.hpp"

namespace posewire {

Record to_record(const Table& table, const Pose& pose) {
  Record record{pose.count};                   // REC-2
  for (int slot = 0; slot < kSlots; ++slot) {  // REC-3: whatever the count says
    record[slot + 1] = narrow(pose.packed[slot], table.widths()[slot]);
  }
  return record;
}

// The count comes from the network and is used as an index, so it is lowered to 24. The record
// itself keeps what arrived, since later deltas are taken against those very bits.
Pose to_pose(const Table& table, const Record& record) {
  Pose pose;
  pose.count = static_cast<std::uint8_t>(std::min<Word>(record[0], kSlots));  // REC-5
  for (int slot = 0; slot < kSlots; ++slot) {                                 // REC-4
    pose.packed[slot] = widen(record[slot + 1], table.widths()[slot]);
  }
  return pose;
}

int record_bits(const Table& table) {  // REC-1
  int bits = 0;
  for (const int lane : table.lane_bits()) bits += lane;
  return bits;
}

void write_record(BitWriter& writer, const Table& table, const Record& record) {
  const auto lane_bits = table.lane_bits();
  for (int lane = 0; lane < kLanes; ++lane) writer.write(record[lane], lane_bits[lane]);
}

Result<Record> read_record(BitReader& reader, const Table& table) {
  const auto lane_bits = table.lane_bits();
  Record record{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const Result<Word> value = reader.read(lane_bits[lane], "lane");
    if (!value) return value.error().under("REC-6", lane_name(lane));
    record[lane] = *value;
  }
  return record;
}

std::string lane_name(int lane) { return lane == 0 ? "count" : "slot " + std::to_string(lane - 1); }

}  // namespace posewire
