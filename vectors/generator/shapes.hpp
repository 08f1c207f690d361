// The tables that every operation on tables is tried with.
#pragma once

#include "generator/vector_set.hpp"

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

Widths tiered_widths();  // 10x4,8x4,6x16

}  // namespace posewire::suite
