// Lanes, transforms and registries, for vectors and properties.
#pragma once

#include "protocol/message.hpp"
#include "support/random.hpp"

namespace posewire::suite {

inline Word top_of(Lane lane) { return ~Word{0} >> (32 - lane.bits); }

// Most are offset, and many lie next to a width at which the coding changes.
Lanes random_lanes(Random& random, int count);
// Many lie at an end of their lane.
Values random_values(Random& random, const Lanes& lanes);
// Some are equal, and many differ by about what a size just holds.
Values moved_values(Random& random, const Lanes& lanes, Values values);
// Also what no encoder writes.
Changes random_changes(Random& random, const Lanes& lanes);

// Within the range, and of unit length.
TransformBits random_transform(Random& random);
// The least position that has this level, from 1 up.
float least_position_of(Word level);

// Up to 8 with known lanes, of which some are the engine's and some alike, and one list.
std::vector<MixedType> random_types(Random& random, int count);

}  // namespace posewire::suite
