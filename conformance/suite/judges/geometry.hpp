// Rotations in binary64, for measuring error.
#pragma once

#include <array>

#include "protocol/message.hpp"

namespace posewire::suite {

using Rotation = std::array<double, 4>;

inline constexpr double kStep = 2.0 * kRange / kTopLevel;

Rotation to_doubles(const Quaternion& rotation);
inline Rotation to_doubles(const QuaternionBits& bits) { return to_doubles(to_floats(bits)); }
QuaternionBits to_bits(const Rotation& rotation);

double dot(const Rotation& a, const Rotation& b);
Rotation normalised(const Rotation& rotation);
// The angle of the rotation from one to the other. Neither need have unit length.
double degrees_between(const Rotation& a, const Rotation& b);

// The bound of spec/narrowing.md.
double error_bound_degrees(Width width);

}  // namespace posewire::suite
