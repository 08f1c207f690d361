#include <algorithm>
#include <cmath>

#include "mutants/variant_bits.hpp"

namespace posewire::suite {

Word VariantCodec::position_level(float position) const {
  if (std::isnan(position)) return has("position-nan-is-zero") ? 32768 : 0;
  const double limit = has("position-unclamped") ? 1e6 : 1000;
  const double kept = std::clamp<double>(position, -limit, limit);
  double scaled = (kept + 1000) / 2000 * (has("position-65536-steps") ? 65536 : 65535);
  if (has("position-in-binary32")) scaled = (static_cast<float>(kept) + 1000) / 2000 * 65535;
  const double level = has("position-truncates")      ? std::floor(scaled)
                       : has("position-ties-to-even") ? std::nearbyint(scaled)
                                                      : std::floor(scaled + 0.5);
  if (has("position-unclamped"))
    return static_cast<Word>(static_cast<std::int64_t>(level)) & 0xFFFF;
  return std::min<Word>(static_cast<Word>(level), 65535);
}

float VariantCodec::position_of(Word level) const {
  if (has("position-decoded-in-binary32")) return -1000 + static_cast<float>(level) / 65535 * 2000;
  const double steps =
      has("position-65536-steps") || has("position-decoded-by-65536") ? 65536 : 65535;
  return static_cast<float>(-1000 + level / steps * 2000);
}

Reply VariantCodec::mistaken(const op::TransformType& request) {
  const int mask = has("mask-high-bits-ignored") ? request.axes & Axes::kAll : request.axes;
  const Result<Axes> axes = Axes::Of(mask == 0 && has("mask-zero-means-all") ? Axes::kAll : mask);
  if (!axes) return Status::refused;
  std::string letters;
  for (int bit = 0; bit < 4; ++bit) {
    if ((axes->mask() >> bit) % 2 == 1) letters += "XYZR"[bit];
  }
  if (has("mask-letters-sorted")) std::ranges::sort(letters);
  std::string name(kTransformName);
  if (axes->mask() != Axes::kAll || has("mask-suffix-always")) name += '[' + letters + ']';

  Lanes lanes = transform_lanes(has("mask-keeps-lanes") ? Axes() : *axes);
  if (has("rotation-in-one-lane") && axes->has_rotation()) {
    lanes.resize(lanes.size() - 5);
    lanes.insert(lanes.end(), {{32}, {8, true}});
  }
  return op::TransformType::Result{name, id_of(name), kTransformPriority, lanes};
}

Reply VariantCodec::mistaken(const op::TransformEncode& request) {
  const Axes axes = has("mask-keeps-lanes") ? Axes() : request.axes;
  Transform transform = request.transform.floats();
  if (has("transform-w-first"))
    std::rotate(transform.rotation.begin(), transform.rotation.begin() + 3,
                transform.rotation.end());
  Writer writer(*this);
  const bool rotation_first = has("rotation-before-position");
  if (axes.has_rotation() && rotation_first) writer.write(pack_one(transform.rotation), 32);
  for (int axis = 0; axis < 3; ++axis) {
    if (axes.has_position(axis)) writer.write(position_level(transform.position[axis]), 16);
  }
  if (axes.has_rotation() && !rotation_first) writer.write(pack_one(transform.rotation), 32);
  if (has("teleports-as-flag")) transform.teleports = transform.teleports == 0 ? 0 : 1;
  if (!has("mask-drops-counter") || (axes.mask() & 7) != 0) writer.write(transform.teleports, 8);
  return writer.finish<op::TransformEncode>();
}

Reply VariantCodec::mistaken(const op::TransformDecode& request) {
  const Axes axes = has("mask-keeps-lanes") ? Axes() : request.axes;
  Transform transform;
  if (has("absent-rotation-zero")) transform.rotation = {};
  if (request.held && !has("absent-parts-reset")) transform = request.held->floats();
  if (has("absent-rotation-normalised")) transform.rotation = normalise(transform.rotation);

  Reader reader(*this, request.bytes);
  const bool rotation_first = has("rotation-before-position");
  if (axes.has_rotation() && rotation_first) transform.rotation = unpack_one(reader.read(32));
  for (int axis = 0; axis < 3; ++axis) {
    if (axes.has_position(axis)) transform.position[axis] = position_of(reader.read(16));
  }
  if (axes.has_rotation() && !rotation_first) transform.rotation = unpack_one(reader.read(32));
  if (axes.has_rotation() && has("transform-w-first"))
    std::rotate(transform.rotation.begin(), transform.rotation.begin() + 1,
                transform.rotation.end());
  if (axes.has_rotation() && has("transform-rotation-nan")) transform.rotation.fill(NAN);
  const bool whole_before_counter = !reader.failed();
  if (!has("mask-drops-counter") || (axes.mask() & 7) != 0)
    transform.teleports = static_cast<std::uint8_t>(reader.read(8));
  if (has("counter-optional") ? !whole_before_counter : reader.failed()) return Status::refused;
  if (!reader.accepts_what_follows()) return Status::refused;
  return op::TransformDecode::Result{TransformBits::of(transform), reader.bits_read()};
}

}  // namespace posewire::suite
