#include "judges/geometry.hpp"

#include <cmath>
#include <numbers>

namespace posewire::suite {

Rotation to_doubles(const Quaternion& rotation) {
  return {rotation[0], rotation[1], rotation[2], rotation[3]};
}

QuaternionBits to_bits(const Rotation& rotation) {
  Quaternion floats{};
  for (std::size_t i = 0; i < 4; ++i) floats[i] = static_cast<float>(rotation[i]);
  return to_bits(floats);
}

double dot(const Rotation& a, const Rotation& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

Rotation normalised(const Rotation& rotation) {
  const double length = std::sqrt(dot(rotation, rotation));
  return {rotation[0] / length, rotation[1] / length, rotation[2] / length, rotation[3] / length};
}

double degrees_between(const Rotation& a, const Rotation& b) {
  // From the chord: an arc cosine loses half its digits on small angles.
  Rotation chord = normalised(a);
  const Rotation other = normalised(b);
  const double sign = dot(a, b) < 0 ? -1 : 1;
  for (std::size_t i = 0; i < 4; ++i) chord[i] -= sign * other[i];
  return 4 * std::asin(std::sqrt(dot(chord, chord)) / 2) * 180 / std::numbers::pi;
}

double error_bound_degrees(Width width) {
  const int dropped = Width::MaxBits - width.bits();
  const double error = (0.5 + (dropped == 0 ? 0 : 1 << (dropped - 1))) * kStep;
  const double arc = std::asin(std::numbers::sqrt3 * (0.5 + error)) - std::numbers::pi / 3;
  const double with_margin = 1.01 * 2 * arc * 180 / std::numbers::pi;
  const double digits = std::pow(10, 2 - std::floor(std::log10(with_margin)));
  return std::ceil(with_margin * digits) / digits;
}

}  // namespace posewire::suite
