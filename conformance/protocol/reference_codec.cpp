#include "protocol/reference_codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "posewire/narrowing.hpp"
#include "posewire/receiver.hpp"
#include "posewire/selection.hpp"
#include "posewire/sender.hpp"
#include "protocol/sweep.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

// About what fits in one line of a reply.
constexpr std::size_t kMaxPosesInReply = 50'000;

Reply written(const BitWriter& writer) {
  return {.bytes = writer.bytes(), .bits = static_cast<Word>(writer.bits_written())};
}

Reply refusal_in(std::string_view input, const Error& error) {
  return reply_with(Status::refused, fmt::format("{}: {}", input, describe(error)));
}

std::vector<Quaternion> rig_of(const Request& request) {
  std::vector<Quaternion> rig(request.quaternions.size());
  std::transform(request.quaternions.begin(), request.quaternions.end(), rig.begin(), to_floats);
  return rig;
}

}  // namespace

Reply ReferenceCodec::table(const Request& request) {
  const Result<Table> table = table_of(request.spelling);
  if (!table) return refusal(table.error());
  const auto lanes = table->lane_bits();
  return {.name = type_name(*table),
          .widths = widths_of(*table),
          .lanes = {lanes.begin(), lanes.end()},
          .hash = posewire::type_id(*table)};
}

Reply ReferenceCodec::type_id(const Request& request) {
  return {.hash = posewire::type_id(to_utf16(request.name))};
}

Reply ReferenceCodec::manifest(const Request& request) {
  const Result<Registry> registry = registry_of(request.types);
  if (!registry) return refusal(registry.error());
  return {.hash = registry->manifest_hash(), .words = registry->type_ids()};
}

Reply ReferenceCodec::pack(const Request& request) {
  Reply reply;
  for (const auto& q : request.quaternions) reply.words.push_back(posewire::pack(to_floats(q)));
  return reply;
}

Reply ReferenceCodec::unpack(const Request& request) {
  Reply reply;
  for (const Word word : request.words)
    reply.quaternions.push_back(to_bits(posewire::unpack(word)));
  return reply;
}

Reply ReferenceCodec::narrow(const Request& request) {
  Reply reply{.words = request.words};
  for (Word& word : reply.words) word = posewire::narrow(word, request.width);
  return reply;
}

Reply ReferenceCodec::widen(const Request& request) {
  Reply reply{.words = request.words};
  for (Word& word : reply.words) word = posewire::widen(word, request.width);
  return reply;
}

Reply ReferenceCodec::encode(const Request& request) {
  const Table table = table_of(request.widths);
  BitWriter writer;
  write_record(writer, table, to_record(table, request.pose));
  return written(writer);
}

Reply ReferenceCodec::decode(const Request& request) {
  const Table table = table_of(request.widths);
  BitReader reader(request.bytes);
  const Result<Record> record = read_record(reader, table);
  if (!record) return refusal_in("record", record.error());
  return {.pose = to_pose(table, *record), .bits = static_cast<Word>(reader.bits_read())};
}

Reply ReferenceCodec::delta_encode(const Request& request) {
  const Table table = table_of(request.widths);
  const Result<Record> baseline = parse_record(table, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  const Result<Record> current = parse_record(table, request.bytes);
  if (!current) return refusal_in("current", current.error());
  BitWriter writer;
  write_delta(writer, table, make_delta(*baseline, *current));
  return written(writer);
}

Reply ReferenceCodec::delta_decode(const Request& request) {
  const Table table = table_of(request.widths);
  const Result<Record> baseline = parse_record(table, request.baseline);
  if (!baseline) return refusal_in("baseline", baseline.error());
  BitReader reader(request.bytes);
  const Result<Delta> delta = read_delta(reader, table);
  if (!delta) return refusal_in("delta", delta.error());
  return {.bytes = record_bytes(table, apply_delta(*baseline, *delta)),
          .bits = static_cast<Word>(reader.bits_read())};
}

Reply ReferenceCodec::capture(const Request& request) {
  return {.pose = posewire::capture(rig_of(request), request.selection)};
}

Reply ReferenceCodec::apply(const Request& request) {
  std::vector<Quaternion> rig = rig_of(request);
  Reply reply{.mismatch = apply_pose(rig, request.selection, request.pose)};
  for (const Quaternion& joint : rig) reply.quaternions.push_back(to_bits(joint));
  return reply;
}

Reply ReferenceCodec::receive(const Request& request) {
  Receiver receiver(replicator_of(request));
  Reply reply;
  std::size_t poses_listed = 0;
  for (const Bytes& snapshot : request.snapshots) {
    const Result<Reception> reception = receiver.receive(snapshot);
    ReceiveStep& step = reply.steps.emplace_back();
    if (!reception) {
      // Without a rule, it is this receiver's own limit and not the format's refusal.
      if (reception.error().rule.empty())
        return reply_with(Status::error, reception.error().reason);
      step.outcome = StepOutcome::refused;
      break;
    }
    step.outcome = *reception == Reception::stale ? StepOutcome::stale : StepOutcome::applied;
    for (const auto& [entity, pose] : receiver.poses()) step.poses.push_back({entity, pose});
    poses_listed += step.poses.size();
    if (poses_listed > kMaxPosesInReply) {
      return reply_with(
          Status::error,
          fmt::format("the reply would list more than the limit of {} poses", kMaxPosesInReply));
    }
  }
  return reply;
}

Reply ReferenceCodec::send(const Request& request) {
  Sender sender(replicator_of(request));
  Reply reply;
  for (const SendStep& step : request.steps) {
    for (const Tick tick : step.acks) sender.acknowledge(tick);
    std::map<Entity, Pose> world;
    for (const EntityPose& each : step.poses) world[each.entity] = each.pose;
    reply.snapshots.push_back(sender.send(step.tick, world));
  }
  return reply;
}

void ReferenceCodec::sweep_output(const Sweep& sweep, std::span<Word> output) {
  const Width width = is_float_sweep(sweep) ? Width() : width_of(sweep.width);
  Word input = sweep.start;
  if (sweep.of == Op::narrow) {
    for (Word& word : output) word = posewire::narrow(input++, width);
  } else if (sweep.of == Op::widen) {
    for (Word& word : output) word = posewire::widen(input++, width);
  } else if (sweep.of == Op::pack) {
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
  return reply_with(Status::refused, error.field + ": " + error.reason);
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

}  // namespace posewire::suite
