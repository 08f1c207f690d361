#include <fmt/format.h>

#include "cases/samples.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

Bytes encoded(const Widths& widths, const Pose& pose) {
  const Table table = table_of(widths);
  return record_bytes(table, to_record(table, pose));
}

void add_counts(VectorSet& set, const ShapedTable& table) {
  std::vector<int> counts = {0, 1, 23, 24, 25, 127, 128, 255};
  if (table.name == "tiered") {
    counts.resize(256);
    for (int count = 0; count < 256; ++count) counts[count] = count;
  }
  Random random("counts " + table.name);
  Pose pose = distinct_pose(random);
  for (const int count : counts) {
    pose.count = static_cast<std::uint8_t>(count);
    const std::string id = fmt::format("record/count/{}/{}", table.name, count);
    set.add(id + "/encode", {"REC-1", "REC-2", "REC-3"}, "the count changes nothing else",
            op::Encode{table.widths, pose});
    set.add(id + "/decode", {"REC-4", "REC-5"}, "only a count above 24 is lowered",
            op::Decode{table.widths, encoded(table.widths, pose)});
  }
}

void add_truncations(VectorSet& set, const ShapedTable& table, bool at_each_byte) {
  Random random("truncation " + table.name);
  const Bytes whole = encoded(table.widths, distinct_pose(random));
  for (std::size_t size = at_each_byte ? 0 : whole.size() - 1; size <= whole.size(); ++size) {
    const bool cut = size < whole.size();
    set.add(fmt::format("record/cut/{}/{}", table.name, size),
            {cut ? Rule("REC-6") : Rule("REC-4")}, cut ? "cut short" : "just long enough",
            op::Decode{table.widths,
                       {whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)}});
  }
}

}  // namespace

void add_record_vectors(VectorSet& set) {
  for (const ShapedTable& table : shaped_tables()) {
    Random random("record " + table.name);
    const Pose pose = distinct_pose(random);
    set.add("record/" + table.name + "/encode", {"REC-1", "REC-3"}, table.about,
            op::Encode{table.widths, pose}, table.cell);
    set.add("record/" + table.name + "/decode", {"REC-1", "REC-4"}, table.about,
            op::Decode{table.widths, encoded(table.widths, pose)}, table.cell);
  }
  for (const ShapedTable& table : plain_tables()) {
    add_counts(set, table);
    add_truncations(set, table,
                    table.name == "w10" || table.name == "w4" || table.name == "padded");
  }
  for (int spare = 1; spare < 8; ++spare) {  // each lane at width 5 adds one bit to the last byte
    add_truncations(set, {fmt::format("last-byte-of-{}-bits", spare), "", {}, Widths(spare, 5)},
                    false);
  }
}

}  // namespace posewire::suite
