// spec/table.md
//
// A pose has 24 slots, and a table says how many bits each slot's components get. The table is
// never sent. Both ends are built with it, and identity.hpp shows how they find out if they differ.
#pragma once

#include <array>
#include <span>

#include "posewire/result.hpp"

namespace posewire {

inline constexpr int kSlots = 24;
inline constexpr int kLanes = kSlots + 1;  // the count, then one for each slot
inline constexpr int kCountBits = 8;

// A number of bits a component, always from 4 to 10.
class Width {
 public:
  static constexpr int MinBits = 4;
  static constexpr int MaxBits = 10;

  Width() = default;  // MaxBits
  static Result<Width> Of(int bits);

  int bits() const { return bits_; }
  // A lane holds a 2-bit selector and three components.
  int lane_bits() const { return 2 + 3 * bits_; }  // TAB-6
  bool operator==(const Width&) const = default;

 private:
  explicit Width(int bits) : bits_(bits) {}
  int bits_ = MaxBits;
};

// A width for each slot. It is made of Widths, so an invalid table cannot exist.
class Table {
 public:
  static constexpr int MinBits = Width::MinBits;
  static constexpr int MaxBits = Width::MaxBits;

  static Table Full() { return {}; }
  static Result<Table> Uniform(int bits);
  // The slots after the list stay at 10 bits.
  static Result<Table> For(std::span<const int> widths);

  const std::array<Width, kSlots>& widths() const { return widths_; }
  std::array<int, kLanes> lane_bits() const;
  bool operator==(const Table&) const = default;  // IDN-10: the spelling is not kept

 private:
  std::array<Width, kSlots> widths_;
};

}  // namespace posewire
