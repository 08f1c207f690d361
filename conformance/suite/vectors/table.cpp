#include <fmt/format.h>

#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

void add_invalid_widths(VectorSet& set) {
  // 260, 266 and 65546 are valid once cut to a byte or two; the negative ones, without their sign.
  for (const int width : {3, 11, 0, 1, 2, 12, 15, 16, 32, 255, 260, 266, 65546, -1, -4, -10, -250,
                          INT32_MIN, INT32_MAX}) {
    const std::string about = fmt::format("width {} is outside 4..10", width);
    set.add(fmt::format("table/invalid/uniform/{}", width), {"TAB-2"}, about, op::Table{{}, width});
    set.add(fmt::format("table/invalid/alone/{}", width), {"TAB-2"}, about, op::Table{{width}});
    set.add(fmt::format("table/invalid/second/{}", width), {"TAB-2"}, about,
            op::Table{{6, width, 6}});
  }
  for (int slot = 0; slot < kSlots; ++slot) {
    for (const int width : {3, 4, 10, 11}) {
      Widths widths(kSlots, 7);
      widths[slot] = width;
      const bool valid = width == 4 || width == 10;
      set.add(fmt::format("table/limit/slot-{}/{}", slot, width),
              {valid ? Rule("TAB-1") : Rule("TAB-2")},
              valid ? "the last width that is valid" : "the first width that is not",
              op::Table{widths});
    }
  }
}

void add_list_lengths(VectorSet& set) {
  for (const int width : {4, 10}) {
    for (const int length : {24, 25, 26, 48, 256, 280}) {
      const bool valid = length == kSlots;
      set.add(fmt::format("table/length/w{}/{}", width, length),
              {valid ? Rule("TAB-1") : Rule("TAB-3")},
              valid ? "the longest list that is valid" : "too many widths, each of them valid",
              op::Table{Widths(length, width)});
    }
  }
}

}  // namespace

void add_table_vectors(VectorSet& set) {
  for (const ShapedTable& table : shaped_tables()) {
    const bool is_full = table_of(table.widths) == Table::Full();
    set.add("table/" + table.name,
            {table.widths.size() < kSlots ? Rule("TAB-4") : Rule("TAB-1"), "TAB-6",
             is_full ? Rule("IDN-1") : Rule("IDN-2")},
            table.about, op::Table{table.widths}, table.cell);
  }
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width) {
    set.add(fmt::format("table/uniform-call/w{}", width), {"TAB-5", "TAB-6"}, "Uniform, not a list",
            op::Table{{}, width}, {"uniform", width});
  }
  add_invalid_widths(set);
  add_list_lengths(set);
}

}  // namespace posewire::suite
