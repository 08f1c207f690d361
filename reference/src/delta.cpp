#include "posewire/delta.hpp"

#include "posewire/lanes.hpp"

namespace posewire {
namespace {

// DEL-1: all of a pose's lanes are plain, so a change is just the new lane. lanes.cpp codes it.
std::optional<Change> as_change(const std::optional<Word>& lane) {
  return lane ? std::optional(Change{*lane}) : std::nullopt;
}

}  // namespace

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
  int bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    bits += change_bits(Lane{lane_bits[lane]}, as_change(delta[lane]));
  }
  return bits;
}

void write_delta(BitWriter& writer, const Table& table, const Delta& delta) {
  const auto lane_bits = table.lane_bits();
  for (int lane = 0; lane < kLanes; ++lane) {
    write_change(writer, Lane{lane_bits[lane]}, as_change(delta[lane]));
  }
}

Result<Delta> read_delta(BitReader& reader, const Table& table) {
  const auto lane_bits = table.lane_bits();
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {
    const char* const missing = reader.bits_left() == 0 ? " flag" : "";
    const Result<std::optional<Change>> change = read_change(reader, Lane{lane_bits[lane]});
    if (!change) {
      return Error{"DEL-5", lane_name(lane) + missing, reader.bits_read(), change.error().reason};
    }
    if (*change) delta[lane] = (*change)->field;
  }
  return delta;
}

}  // namespace posewire
