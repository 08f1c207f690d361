// The tolerance of spec/transform.md.
#pragma once

#include "posewire/bits.hpp"

namespace posewire::suite {

inline constexpr double kPositionTolerance = 0.0005;

// Whether a codec at `wire` may give this level.
bool is_tolerable_level(float position, Word level);

}  // namespace posewire::suite
