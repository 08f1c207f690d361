#include "posewire/delta.hpp"

namespace posewire {

Delta make_delta(const Record& baseline, const Record& current) {
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {  // DEL-3: the count is a lane like any other
    if (current[lane] != baseline[lane]) delta[lane] = current[lane];  // DEL-7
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
  int bits = kLanes;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (delta[lane]) bits += lane_bits[lane];
  }
  return bits;
}

void write_delta(BitWriter& writer, const Table& table, const Delta& delta) {
  const auto lane_bits = table.lane_bits();
  for (int lane = 0; lane < kLanes; ++lane) {  // DEL-1
    writer.write(delta[lane] ? 1 : 0, 1);
    if (delta[lane]) writer.write(*delta[lane], lane_bits[lane]);
  }
}

Result<Delta> read_delta(BitReader& reader, const Table& table) {
  const auto lane_bits = table.lane_bits();
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Result<Word> changed = reader.read(1, "flag");
    if (!changed) {
      return Error{"DEL-5", lane_name(lane) + " flag", reader.bits_read(), changed.error().reason};
    }
    if (*changed == 0) continue;
    const Result<Word> value = reader.read(lane_bits[lane], "lane");
    if (!value) return Error{"DEL-5", lane_name(lane), reader.bits_read(), value.error().reason};
    delta[lane] = *value;
  }
  return delta;
}

}  // namespace posewire
