#include "posewire/table.hpp"

#include <string>

namespace posewire {

Result<Width> Width::Of(int bits) {
  if (bits < MinBits || bits > MaxBits) {
    return Error{"TAB-2", "width", 0, "width " + std::to_string(bits) + " is outside 4..10"};
  }
  return Width(bits);
}

Result<Table> Table::Uniform(int bits) {
  const Result<Width> width = Width::Of(bits);
  if (!width) return width.error();
  Table table;
  table.widths_.fill(*width);  // TAB-5
  return table;
}

Result<Table> Table::For(std::span<const int> widths) {
  if (widths.size() > kSlots) {
    return Error{"TAB-3", "widths", 0,
                 std::to_string(widths.size()) + " widths are given, and a table has 24"};
  }
  Table table = Full();  // TAB-4
  for (std::size_t slot = 0; slot < widths.size(); ++slot) {
    const Result<Width> width = Width::Of(widths[slot]);
    if (!width) return Error{"TAB-2", "slot " + std::to_string(slot), 0, width.error().reason};
    table.widths_[slot] = *width;  // TAB-1
  }
  return table;
}

std::array<int, kLanes> Table::lane_bits() const {
  std::array<int, kLanes> lanes{kCountBits};  // TAB-6
  for (int slot = 0; slot < kSlots; ++slot) lanes[slot + 1] = widths_[slot].lane_bits();
  return lanes;
}

}  // namespace posewire
