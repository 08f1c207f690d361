#include "posewire/delta.hpp"

namespace posewire {

// Lanes are compared as they travel, after narrowing. A movement too small for the slot's width
// therefore changes nothing, and costs nothing (DEL-7).
Delta make_delta(const Record& baseline, const Record& current) {
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {  // DEL-3: the count is a lane like any other
    if (current[lane] != baseline[lane]) delta[lane] = current[lane];
  }
  return delta;
}

Record apply_delta(const Record& baseline, const Delta& delta) {
  Record record{};
  for (int lane = 0; lane < kLanes; ++lane) {
    record[lane] = delta[lane].value_or(baseline[lane]);  // DEL-2; DEL-4: even if it is the same
  }
  return record;
}

int delta_bits(const Table& table, const Delta& delta) {  // DEL-6
  const auto lane_bits = table.lane_bits();
  int bits = kLanes;  // the flags
  for (int lane = 0; lane < kLanes; ++lane) {
    if (delta[lane]) bits += lane_bits[lane];
  }
  return bits;
}

// Each flag stands right before its own lane. They are not gathered in a mask at the front.
void write_delta(BitWriter& writer, const Table& table, const Delta& delta) {  // DEL-1
  const auto lane_bits = table.lane_bits();
  for (int lane = 0; lane < kLanes; ++lane) {
    writer.write(delta[lane] ? 1 : 0, 1);
    if (delta[lane]) writer.write(*delta[lane], lane_bits[lane]);
  }
}

// Reading needs no baseline, so a delta whose baseline is missing can still be stepped over.
Result<Delta> read_delta(BitReader& reader, const Table& table) {
  const auto lane_bits = table.lane_bits();
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Result<Word> flag = reader.read(1, "flag");
    if (!flag) return flag.error().under("DEL-5", lane_name(lane) + " flag");
    if (*flag == 0) continue;
    const Result<Word> value = reader.read(lane_bits[lane], "lane");
    if (!value) return value.error().under("DEL-5", lane_name(lane));
    delta[lane] = *value;
  }
  return delta;
}

}  // namespace posewire
