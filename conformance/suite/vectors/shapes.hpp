// The tables that every operation on tables is tried with.
#pragma once

#include "vectors/vector_set.hpp"

namespace posewire::suite {

struct ShapedTable {
  std::string name;  // such as "short/w6/length-3"
  std::string about;
  ShapeCell cell;
  Widths widths;
};

const std::vector<ShapedTable>& shaped_tables();

// A few tables for cases that are about something else: each width, and two mixed ones.
std::vector<ShapedTable> plain_tables();

// Enough other types to give the table {8, 6} a wire index above 127.
std::vector<std::string> two_hundred_names();

Widths tiered_widths();  // 10x4,8x4,6x16

}  // namespace posewire::suite
