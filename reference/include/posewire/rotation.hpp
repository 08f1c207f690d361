// spec/rotation.md
//
// A unit quaternion fits in 32 bits by "smallest three". Its squares sum to 1, so any component
// follows from the other three, but for its sign; and q and -q are the same rotation, so that sign
// can be made positive. Leaving out the largest keeps the others small, and so finely divided.
// What is sent is a 2-bit selector, which says which was left out, and three 10-bit levels.
#pragma once

#include <array>

#include "posewire/bits.hpp"

namespace posewire {

using Quaternion = std::array<float, 4>;  // x, y, z, w

inline constexpr Quaternion kIdentity = {0, 0, 0, 1};

// R: no component but the largest can exceed 1 / sqrt(2). Its bits are 0x3F3504F3.
inline constexpr float kRange = 0x1.6A09E6p-1F;
inline constexpr Word kTopLevel = 1023;

// Levels from 0 to `top`, spread evenly from -range to range. Positions use it too.
struct Scale {
  float range;
  Word top;

  Word quantise(float value) const;
  float dequantise(Word level) const;
};

// A selector and three levels: what a packed word holds, and a lane too.
struct Fields {
  Word selector = 0;
  std::array<Word, 3> levels{};
  bool operator==(const Fields&) const = default;
};

// `level_bits` is 10 for a packed word, and the slot's width for a lane.
Word join_fields(const Fields& fields, int level_bits);
Fields split_fields(Word word, int level_bits);

Quaternion normalise(const Quaternion& rotation);
Word pack(const Quaternion& rotation);
Quaternion unpack(Word word);

}  // namespace posewire
