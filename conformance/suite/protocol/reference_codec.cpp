#include "protocol/reference_codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "posewire/narrowing.hpp"
#include "posewire/selection.hpp"
#include "protocol/sweep.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

template <class T>
Reply written(const BitWriter& writer) {
  return op::Written<T>{writer.bytes(), static_cast<Word>(writer.bits_written())};
}

Reply refusal_in(std::string_view input, const Error& error) {
  return {Status::refused, fmt::format("{}: {}", input, describe(error))};
}

std::vector<Quaternion> floats_of(const std::vector<QuaternionBits>& bits) {
  std::vector<Quaternion> rig(bits.size());
  std::transform(bits.begin(), bits.end(), rig.begin(), to_floats);
  return rig;
}

Reply reference(const op::Table& request) {
  const Result<Table> table =
      request.uniform ? Table::Uniform(*request.uniform) : Table::For(request.widths);
  if (!table) return refusal(table.error());
  const auto lanes = table->lane_bits();
  return op::Table::Result{
      widths_of(*table), {lanes.begin(), lanes.end()}, type_name(*table), type_id(*table)};
}

Reply reference(const op::TypeId& request) {
  return op::TypeId::Result{type_id(to_utf16(request.name))};
}

Reply reference(const op::Manifest& request) {
  const Result<Registry> registry = registry_of(request.types);
  if (!registry) return refusal(registry.error());
  return op::Manifest::Result{registry->manifest_hash(), registry->type_ids()};
}

Reply reference(const op::Pack& request) {
  op::Pack::Result result;
  for (const QuaternionBits& q : request.quaternions) result.packed.push_back(pack(to_floats(q)));
  return result;
}

Reply reference(const op::Unpack& request) {
  op::Unpack::Result result;
  for (const Word word : request.packed) result.quaternions.push_back(to_bits(unpack(word)));
  return result;
}

Reply reference(const op::Narrow& request) {
  op::Narrow::Result result{request.packed};
  for (Word& word : result.narrowed) word = narrow(word, request.width);
  return result;
}

Reply reference(const op::Widen& request) {
  op::Widen::Result result{request.narrowed};
  for (Word& word : result.packed) word = widen(word, request.width);
  return result;
}

Reply reference(const op::Encode& request) {
  const Table table = table_of(request.widths);
  BitWriter writer;
  write_record(writer, table, to_record(table, request.pose));
  return written<op::Encode>(writer);
}

Reply reference(const op::Decode& request) {
  const Table table = table_of(request.widths);
  BitReader reader(request.bytes);
  const Result<Record> record = read_record(reader, table);
  if (!record) return refusal_in("record", record.error());
  return op::Decode::Result{to_pose(table, *record), static_cast<Word>(reader.bits_read())};
}

Reply reference(const op::DeltaEncode& request) {
  const Table table = table_of(request.widths);
  const Result<Record> baseline = parse_record(table, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  const Result<Record> current = parse_record(table, request.current);
  if (!current) return refusal_in("current", current.error());
  BitWriter writer;
  write_delta(writer, table, make_delta(*baseline, *current));
  return written<op::DeltaEncode>(writer);
}

Reply reference(const op::DeltaDecode& request) {
  const Table table = table_of(request.widths);
  const Result<Record> baseline = parse_record(table, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  BitReader reader(request.delta);
  const Result<Delta> delta = read_delta(reader, table);
  if (!delta) return refusal_in("delta", delta.error());
  return op::DeltaDecode::Result{record_bytes(table, apply_delta(*baseline, *delta)),
                                 static_cast<Word>(reader.bits_read())};
}

Reply reference(const op::Capture& request) {
  return op::Capture::Result{capture(floats_of(request.rig), request.selection)};
}

Reply reference(const op::Apply& request) {
  std::vector<Quaternion> rig = floats_of(request.rig);
  op::Apply::Result result{.mismatch = apply_pose(rig, request.selection, request.pose)};
  for (const Quaternion& joint : rig) result.rig.push_back(to_bits(joint));
  return result;
}

Reply reference(const op::LanesEncode& request) {
  const Result<Values> baseline = parse_values(request.lanes, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  const Result<Values> current = parse_values(request.lanes, request.current);
  if (!current) return refusal_in("current", current.error());
  const Changes changes = make_changes(request.lanes, *baseline, *current);
  return op::LanesEncode::Result{changes_bytes(request.lanes, changes),
                                 static_cast<Word>(changes_bits(request.lanes, changes))};
}

Reply reference(const op::LanesDecode& request) {
  const Result<Values> baseline = parse_values(request.lanes, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  BitReader reader(request.delta);
  const Result<Changes> changes = read_changes(reader, request.lanes);
  if (!changes) return refusal_in("delta", changes.error());
  return op::LanesDecode::Result{
      values_bytes(request.lanes, apply_changes(request.lanes, *baseline, *changes)),
      static_cast<Word>(reader.bits_read())};
}

Reply reference(const op::TransformType& request) {
  const Result<Axes> axes = Axes::Of(request.axes);
  if (!axes) return refusal(axes.error());
  const std::string name = transform_name(*axes);
  return op::TransformType::Result{name, type_id(to_utf16(name)), kTransformPriority,
                                   transform_lanes(*axes)};
}

Reply reference(const op::TransformEncode& request) {
  const Lanes lanes = transform_lanes(request.axes);
  return op::TransformEncode::Result{
      values_bytes(lanes, to_values(request.axes, request.transform.floats())),
      static_cast<Word>(values_bits(lanes))};
}

Reply reference(const op::TransformDecode& request) {
  const Lanes lanes = transform_lanes(request.axes);
  const Result<Values> values = parse_values(lanes, request.bytes);
  if (!values) return refusal_in("record", values.error());
  const Transform held = request.held ? request.held->floats() : Transform();
  return op::TransformDecode::Result{TransformBits::of(to_transform(request.axes, *values, held)),
                                     static_cast<Word>(values_bits(lanes))};
}

Reply reference(const op::Type& request) {
  for (const BuiltInType& type : built_in_types()) {
    if (type.name == request.name)
      return op::Type::Result{type_id(to_utf16(request.name)), type.priority, type.lanes};
  }
  return {Status::refused, "the engine has no such type"};
}

Reply reference(const auto& script) { return reference_connection(script); }

}  // namespace

Reply ReferenceCodec::carry_out(const Request& request) {
  return dispatch(request, [](const auto& asked) { return reference(asked); });
}

void ReferenceCodec::sweep_output(const op::Sweep& sweep, std::span<Word> output) {
  const Width width = sweep.has_width() ? width_of(sweep.width) : Width();
  Word input = sweep.start;
  if (sweep.of == Swept::narrow) {
    for (Word& word : output) word = posewire::narrow(input++, width);
  } else if (sweep.of == Swept::widen) {
    for (Word& word : output) word = posewire::widen(input++, width);
  } else if (sweep.of == Swept::position) {
    for (Word& word : output) word = kPositionScale.quantise(std::bit_cast<float>(input++));
  } else if (sweep.of == Swept::pack) {
    for (Word& word : output) word = posewire::pack(to_floats(swept_quaternion(input++)));
  } else {
    for (auto next = output.begin(); next != output.end();) {
      const QuaternionBits rotation = to_bits(posewire::unpack(input++));
      next = std::copy(rotation.begin(), rotation.end(), next);
    }
  }
}

Reply reference_answer(const Request& request) { return ReferenceCodec().answer(request); }

Reply refusal(const Error& error) {
  return Reply(Status::refused, error.field + ": " + error.reason);
}

std::string describe(const Error& error) {
  return fmt::format("{}, at bit {}: {}", error.field, error.bit_offset, error.reason);
}

Bytes record_bytes(const Table& table, const Record& record) {
  BitWriter writer;
  write_record(writer, table, record);
  return writer.bytes();
}

Bytes delta_bytes(const Table& table, const Delta& delta) {
  BitWriter writer;
  write_delta(writer, table, delta);
  return writer.bytes();
}

Result<Record> parse_record(const Table& table, const Bytes& bytes) {
  BitReader reader(bytes);
  return read_record(reader, table);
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
