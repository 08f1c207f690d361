#include <algorithm>

#include "cases/game_samples.hpp"
#include "mutants/variant_bits.hpp"

namespace posewire::suite {

bool VariantCodec::is_sized(Lane lane) const {
  if (has("offset-lanes-plain")) return false;
  const int widest_plain = has("offset-from-8-bits") ? 7 : has("offset-from-10-bits") ? 9 : 8;
  return (lane.offset || has("plain-lanes-offset")) && lane.bits > widest_plain;
}

Values VariantCodec::get_values(Reader& reader, const Lanes& lanes) {
  Values values;
  for (const Lane lane : lanes) values.push_back(reader.read(lane.bits));
  return values;
}

// A value with bits above its lane spills them into the next.
Bytes VariantCodec::bytes_of_values(const Lanes& lanes, const Values& values) const {
  Writer writer(*this);
  Word spilt = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    writer.write(values[i] | spilt, lanes[i].bits);
    spilt = static_cast<Word>(std::uint64_t{values[i]} >> lanes[i].bits);
  }
  return writer.bytes();
}

void VariantCodec::put_change(Writer& writer, Lane lane, Word old_value, Word new_value) const {
  const bool flagged = new_value != old_value || has("lanes-all-flagged");
  writer.write(flagged ? 1 : 0, 1);
  if (!flagged) return;
  if (!is_sized(lane)) return writer.write(new_value, lane.bits);

  std::int64_t d = std::int64_t{new_value} - old_value;
  if (has("difference-wraps") || has("difference-in-32-bits")) {
    const int above = has("difference-wraps") ? 64 - lane.bits : 32;
    d = static_cast<std::int64_t>(static_cast<std::uint64_t>(d) << above) >> above;
  }
  for (Word size = 0; size < 3; ++size) {
    const int bits = 4 << size;
    const std::int64_t reach = std::int64_t{1} << (bits - 1);
    if (d < (has("size-limits-symmetric") ? 1 - reach : -reach)) continue;
    if (d > (has("size-limits-inclusive") ? reach : reach - 1)) continue;
    if (size == 2 && lane.bits <= (has("size-2-in-any-lane")  ? 0
                                   : has("size-2-at-16-bits") ? 15
                                                              : 16))
      continue;
    writer.write(size, 2);
    if (has("offset-twos-complement")) return writer.write(static_cast<Word>(d), bits);
    return writer.write(static_cast<Word>(d >= 0 ? 2 * d : -2 * d - 1), bits);
  }
  writer.write(3, 2);
  writer.write(new_value, lane.bits);
}

std::optional<Word> VariantCodec::get_change(Reader& reader, Lane lane, Word old_value) const {
  if (reader.read(1) == 0) return old_value;
  const Word size = is_sized(lane) ? reader.read(2) : 3;
  if (size == 3) return reader.read(lane.bits);
  if (size == 2 && lane.bits <= 16 && has("size-2-refused")) return std::nullopt;

  const int bits = has("size-2-at-lane-width") ? std::min(4 << size, lane.bits) : 4 << size;
  const std::int64_t z = reader.read(bits);
  if (z == 0 && has("zero-offset-refused")) return std::nullopt;
  std::int64_t d = z % 2 == 0 ? z / 2 : has("zigzag-halved-down") ? -(z / 2) : -(z + 1) / 2;
  if (has("offset-twos-complement")) d = z >> (bits - 1) == 0 ? z : z - (std::int64_t{1} << bits);
  const std::int64_t sum = old_value + d;
  const std::int64_t clamped = std::clamp<std::int64_t>(sum, 0, top_of(lane));
  if (sum != clamped && has("wrapping-sum-refused")) return std::nullopt;
  if (has("sum-clamped")) return static_cast<Word>(clamped);
  return static_cast<Word>(sum) & (has("sum-unmasked") ? ~Word{0} : top_of(lane));
}

std::optional<Values> VariantCodec::get_changes(Reader& reader, const Lanes& lanes,
                                                Values values) const {
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const std::optional<Word> value = get_change(reader, lanes[i], values[i]);
    if (!value) return std::nullopt;
    values[i] = *value;
  }
  return values;
}

Reply VariantCodec::mistaken(const op::LanesEncode& request) {
  Reader baseline(*this, request.baseline);
  Reader current(*this, request.current);
  const Values before = get_values(baseline, request.lanes);
  const Values after = get_values(current, request.lanes);
  if (baseline.failed() || current.failed() || !baseline.accepts_what_follows() ||
      !current.accepts_what_follows())
    return Status::refused;
  Writer writer(*this);
  for (std::size_t i = 0; i < before.size(); ++i)
    put_change(writer, request.lanes[i], before[i], after[i]);
  return writer.finish<op::LanesEncode>();
}

Reply VariantCodec::mistaken(const op::LanesDecode& request) {
  Reader baseline(*this, request.baseline);
  Reader delta(*this, request.delta);
  const std::optional<Values> values =
      get_changes(delta, request.lanes, get_values(baseline, request.lanes));
  if (!values || (baseline.failed() && !has("lanes-baseline-unchecked")) || delta.failed() ||
      !baseline.accepts_what_follows() || !delta.accepts_what_follows())
    return Status::refused;
  return op::LanesDecode::Result{bytes_of_values(request.lanes, *values), delta.bits_read(),
                                 if_wanted(*values)};
}

Reply VariantCodec::mistaken(const op::Type& request) {
  const auto type = std::ranges::find(built_in_types(), request.name, &BuiltInType::name);
  if (type == built_in_types().end()) return Status::refused;
  Lanes lanes = type->lanes;
  for (Lane& lane : lanes)
    lane.offset = lane.offset && (lane.bits > 8 || !has("narrow-lanes-declared-plain"));
  return op::Type::Result{id_of(request.name), type->priority, lanes};
}

}  // namespace posewire::suite
