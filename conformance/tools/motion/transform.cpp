#include "motion/transform.hpp"

#include <algorithm>
#include <cmath>

namespace posewire::suite {

Affine operator*(const Affine& a, const Affine& b) {
  return {{along_axes(a, b.axes[0]), along_axes(a, b.axes[1]), along_axes(a, b.axes[2])},
          a * b.origin};
}

Rotation composed(const Rotation& a, const Rotation& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
          a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
          a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
          a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

Affine affine_of(const Rotation& rotation) {
  const auto [x, y, z, w] = rotation;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  return {{{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
            {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
            {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}}}};
}

Rotation rotation_in(const Affine& transform) {
  std::array<Position, 3> axes = transform.axes;
  const auto& [x, y, z] = axes;
  const double volume = x[0] * (y[1] * z[2] - y[2] * z[1]) - x[1] * (y[0] * z[2] - y[2] * z[0]) +
                        x[2] * (y[0] * z[1] - y[1] * z[0]);
  if (volume == 0) return kNoRotation;
  for (std::size_t i = 0; i < 3; ++i) {
    const double sign = i == 0 && volume < 0 ? -1 : 1;  // a mirror is a negative scale in x
    const double scale = sign * std::hypot(axes[i][0], axes[i][1], axes[i][2]);
    for (double& part : axes[i]) part /= scale;
  }
  // Each row is the quaternion times one of its own components. The largest loses fewest digits.
  const std::array<Rotation, 4> rows = {
      {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
       {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
       {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
       {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}}};
  std::size_t largest = 0;
  for (std::size_t i = 1; i < 4; ++i) {
    if (rows[i][i] > rows[largest][largest]) largest = i;
  }
  return normalised(rows[largest]);
}

Rotation slerp(const Rotation& from, const Rotation& to, double share) {
  const double cosine = dot(from, to);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const bool straight = angle < 1e-6;
  const double from_weight = straight ? 1 - share : std::sin((1 - share) * angle);
  const double to_weight = std::copysign(straight ? share : std::sin(share * angle), cosine);
  Rotation between{};
  for (std::size_t i = 0; i < 4; ++i) between[i] = from_weight * from[i] + to_weight * to[i];
  return normalised(between);
}

}  // namespace posewire::suite
