#include "posewire/transform.hpp"

namespace posewire {

Result<Axes> Axes::Of(int mask) {
  if (mask < 1 || mask > kAll) {
    return Error{"TRF-9", "axes", 0, "mask " + std::to_string(mask) + " is outside 1..15"};
  }
  return Axes(mask);
}

std::string transform_name(Axes axes) {  // TRF-12
  std::string name(kTransformName);
  if (axes.mask() == Axes::kAll) return name;
  name += '[';
  for (int axis = 0; axis < 3; ++axis) {
    if (axes.has_position(axis)) name += "XYZ"[axis];
  }
  if (axes.has_rotation()) name += 'R';
  return name + ']';
}

Lanes transform_lanes(Axes axes) {  // TRF-1, TRF-10
  Lanes lanes;
  for (int axis = 0; axis < 3; ++axis) {
    if (axes.has_position(axis)) lanes.push_back({16, true});
  }
  if (axes.has_rotation()) lanes.insert(lanes.end(), {{2}, {10, true}, {10, true}, {10, true}});
  lanes.push_back({8, true});
  return lanes;
}

Values to_values(Axes axes, const Transform& transform) {
  Values values;
  for (int axis = 0; axis < 3; ++axis) {  // TRF-2, TRF-3
    if (axes.has_position(axis))
      values.push_back(kPositionScale.quantise(transform.position[axis]));
  }
  if (axes.has_rotation()) {  // TRF-6
    const auto [selector, levels] = split_fields(pack(transform.rotation), 10);
    values.insert(values.end(), {selector, levels[0], levels[1], levels[2]});
  }
  values.push_back(transform.teleports);  // TRF-7
  return values;
}

// The parts that the mask leaves out keep what the entity held.
Transform to_transform(Axes axes, const Values& values, const Transform& held) {
  Transform transform = held;  // TRF-11
  auto next = values.begin();
  for (int axis = 0; axis < 3; ++axis) {  // TRF-4, TRF-5
    if (axes.has_position(axis)) transform.position[axis] = kPositionScale.dequantise(*next++);
  }
  if (axes.has_rotation()) {  // TRF-6
    transform.rotation = unpack(join_fields({next[0], {next[1], next[2], next[3]}}, 10));
  }
  transform.teleports = static_cast<std::uint8_t>(values.back());  // TRF-7
  return transform;
}

}  // namespace posewire
