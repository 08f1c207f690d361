// Where joints are, in binary64.
#pragma once

#include <array>

#include "judges/geometry.hpp"

namespace posewire::suite {

using Position = std::array<double, 3>;

inline constexpr Rotation kNoRotation = {0, 0, 0, 1};

// A matrix, since an uneven scale above a rotation shears what is below it.
struct Affine {
  std::array<Position, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Position origin{};
};

inline Position along_axes(const Affine& transform, const Position& step) {
  const auto& [x, y, z] = transform.axes;
  return {x[0] * step[0] + y[0] * step[1] + z[0] * step[2],
          x[1] * step[0] + y[1] * step[1] + z[1] * step[2],
          x[2] * step[0] + y[2] * step[1] + z[2] * step[2]};
}

inline Position operator*(const Affine& transform, const Position& point) {
  const Position step = along_axes(transform, point);
  const Position& origin = transform.origin;
  return {origin[0] + step[0], origin[1] + step[1], origin[2] + step[2]};
}

inline double squared_distance(const Position& a, const Position& b) {
  const Position gap = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
  return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

// Both are first `b`, then `a`.
Affine operator*(const Affine& a, const Affine& b);
Rotation composed(const Rotation& a, const Rotation& b);

Affine affine_of(const Rotation& rotation);
// What is left of `transform` without its scales and origin.
Rotation rotation_in(const Affine& transform);
// Along the shorter arc.
Rotation slerp(const Rotation& from, const Rotation& to, double share);

}  // namespace posewire::suite
