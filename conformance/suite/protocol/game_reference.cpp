#include "protocol/game_reference.hpp"

#include <algorithm>
#include <map>

#include "protocol/reference_codec.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

// About what fits in one line of a reply.
constexpr std::size_t kMaxListedBytes = 13'000'000;
constexpr std::size_t kBytesAroundARecord = 56;

Reply refusal_of(const std::string& input, const Error& error) {
  return {Status::refused, input + ": " + describe(error)};
}

}  // namespace

std::vector<HeldRecord> MixedStep::sorted() const {
  std::vector<HeldRecord> all = records;
  std::ranges::stable_sort(all, {}, &HeldRecord::key);
  return all;
}

TypeLanes lanes_by_index(const std::vector<MixedType>& types) {
  std::map<TypeId, Lanes> by_id;
  for (const MixedType& type : types) by_id[type_id(to_utf16(type.name))] = type.lanes;
  TypeLanes lanes;
  for (const auto& [id, each] : by_id) lanes.push_back(each);
  return lanes;
}

Reply game_reference(const op::LanesEncode& request) {
  const Result<Values> baseline = parse_values(request.lanes, request.baseline);
  if (!baseline) return refusal_of("baseline", baseline.error());
  const Result<Values> current = parse_values(request.lanes, request.current);
  if (!current) return refusal_of("current", current.error());
  const Changes changes = make_changes(request.lanes, *baseline, *current);
  return op::LanesEncode::Result{changes_bytes(request.lanes, changes),
                                 static_cast<Word>(changes_bits(request.lanes, changes))};
}

Reply game_reference(const op::LanesDecode& request) {
  const Result<Values> baseline = parse_values(request.lanes, request.baseline);
  if (!baseline) return refusal_of("baseline", baseline.error());
  BitReader reader(request.delta);
  const Result<Changes> changes = read_changes(reader, request.lanes);
  if (!changes) return refusal_of("delta", changes.error());
  return op::LanesDecode::Result{
      values_bytes(request.lanes, apply_changes(request.lanes, *baseline, *changes)),
      static_cast<Word>(reader.bits_read())};
}

Reply game_reference(const op::TransformType& request) {
  const Result<Axes> axes = Axes::Of(request.axes);
  if (!axes) return refusal(axes.error());
  const std::string name = transform_name(*axes);
  return op::TransformType::Result{name, type_id(to_utf16(name)), kTransformPriority,
                                   transform_lanes(*axes)};
}

Reply game_reference(const op::TransformEncode& request) {
  const Lanes lanes = transform_lanes(request.axes);
  return op::TransformEncode::Result{
      values_bytes(lanes, to_values(request.axes, request.transform.floats())),
      static_cast<Word>(values_bits(lanes))};
}

Reply game_reference(const op::TransformDecode& request) {
  const Lanes lanes = transform_lanes(request.axes);
  const Result<Values> values = parse_values(lanes, request.bytes);
  if (!values) return refusal_of("record", values.error());
  const Transform held = request.held ? request.held->floats() : Transform();
  return op::TransformDecode::Result{TransformBits::of(to_transform(request.axes, *values, held)),
                                     static_cast<Word>(values_bits(lanes))};
}

Reply game_reference(const op::Type& request) {
  for (const BuiltInType& type : built_in_types()) {
    if (type.name == request.name)
      return op::Type::Result{type_id(to_utf16(request.name)), type.priority, type.lanes};
  }
  return {Status::refused, "the engine has no such type"};
}

Reply game_reference(const op::MixedReceive& request) {
  const TypeLanes types = lanes_by_index(request.types);
  MixedReceiver receiver(types);
  op::MixedReceive::Result result;
  std::size_t listed_bytes = 0;
  for (const Bytes& snapshot : request.snapshots) {
    const Result<Reception> reception = receiver.receive(snapshot);
    MixedStep& step = result.steps.emplace_back();
    if (!reception) {
      // Without a rule, it is this receiver's own limit and not the format's refusal.
      if (reception.error().rule.empty()) return {Status::error, reception.error().reason};
      step.outcome = StepOutcome::refused;
      break;
    }
    step.outcome = *reception == Reception::stale ? StepOutcome::stale : StepOutcome::applied;
    for (const auto& [key, values] : receiver.records()) {
      step.records.push_back({key.first, key.second, values_bytes(types[key.second], values)});
      listed_bytes += kBytesAroundARecord + 2 * step.records.back().bytes.size();
    }
    if (listed_bytes > kMaxListedBytes)
      return {Status::error, "the reply would be longer than the limit of 13 MB"};
  }
  return result;
}

Bytes values_bytes(const Lanes& lanes, const Values& values) {
  BitWriter writer;
  write_values(writer, lanes, values);
  return writer.bytes();
}

Bytes changes_bytes(const Lanes& lanes, const Changes& changes) {
  BitWriter writer;
  write_changes(writer, lanes, changes);
  return writer.bytes();
}

Bytes snapshot_bytes(const TypeLanes& types, const MixedSnapshot& snapshot) {
  BitWriter writer;
  write_mixed_snapshot(writer, types, snapshot);
  return writer.bytes();
}

Result<Values> parse_values(const Lanes& lanes, const Bytes& bytes) {
  BitReader reader(bytes);
  return read_values(reader, lanes);
}

}  // namespace posewire::suite
