#pragma once

#include <string_view>

#include "posewire/table.hpp"

namespace posewire::suite {

// Which cell of the grid of table shapes by width a case belongs to.
struct ShapeCell {
  std::string_view shape;  // empty if the case is not about a table's shape
  int width = 0;           // 0 if the shape has no one width
};

inline constexpr int kWidthColumns = 8;  // 4 to 10, then shapes that have no one width
inline std::size_t width_column(int width) {
  return width == 0 ? kWidthColumns - 1 : width - Table::MinBits;
}

}  // namespace posewire::suite
