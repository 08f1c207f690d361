// spec/transform.md
//
// Where an entity is, and which way it faces: three 16-bit positions, a packed rotation cut into
// its four fields, and a counter of teleports. A mask leaves out the parts that a game never
// changes.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "posewire/lanes.hpp"
#include "posewire/rotation.hpp"

namespace posewire {

// Its defaults are what an entity's first record is decoded over (TRF-11).
struct Transform {
  std::array<float, 3> position{};
  Quaternion rotation = kIdentity;
  std::uint8_t teleports = 0;
};

// Which parts travel: a mask that is always from 1 to 15.
class Axes {
 public:
  static constexpr int kAll = 15;

  Axes() = default;  // all
  static Result<Axes> Of(int mask);

  int mask() const { return mask_; }
  bool has_position(int axis) const { return ((mask_ >> axis) & 1) == 1; }  // x is 0
  bool has_rotation() const { return (mask_ & 8) == 8; }

 private:
  explicit Axes(int mask) : mask_(mask) {}
  int mask_ = kAll;
};

inline constexpr Scale kPositionScale = {1000, 65535};
inline constexpr std::string_view kTransformName = "Vixen.Net.Motion.NetworkTransform";
inline constexpr int kTransformPriority = 20;

std::string transform_name(Axes axes);
Lanes transform_lanes(Axes axes);

Values to_values(Axes axes, const Transform& transform);
Transform to_transform(Axes axes, const Values& values, const Transform& held = {});

}  // namespace posewire
