// Inputs for vectors and properties. They use only arithmetic that IEEE-754 fixes, so they are the
// same on every platform.
#pragma once

#include <string_view>

#include "protocol/table_text.hpp"
#include "support/random.hpp"

namespace posewire::suite {

Widths random_widths(Random& random);
// Types that all come before this table's, so that `count` is its wire index.
std::vector<std::string> names_before(const Widths& widths, std::size_t count);

// Uniform over all rotations.
QuaternionBits random_rotation(Random& random);

// Even at width 4, no slot is zero and no two are equal.
Pose distinct_pose(Random& random);
// Another word, whose lane differs at every width.
Word moved(Word word, Random& random);
// A word whose lane is the same at `width`; it differs unless that is 10.
Word nudged(Word word, Width width, Random& random);

}  // namespace posewire::suite
