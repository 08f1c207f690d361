// Lanes, transforms and mixed snapshots, for vectors and properties.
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

struct MixedPlan {
  Word seed = 0;
  int types = 3;
  int entities = 2;
  int snapshots = 20;
  bool ends_badly = false;
};
op::MixedReceive mixed_script(const MixedPlan& plan);

}  // namespace posewire::suite
