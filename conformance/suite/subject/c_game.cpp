#include "subject/c_game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <set>

namespace posewire::suite {
namespace {

static_assert(POSEWIRE_MAX_TYPE_LANES == kMaxLanes);

posewire_lanes lanes_to_c(const CCall& in, const Lanes& lanes) {
  auto* values = in.memory.output<posewire_lane>(lanes.size(), "lanes");
  for (std::size_t i = 0; i < lanes.size(); ++i)
    values[i] = {lanes[i].bits, lanes[i].offset ? 1 : 0};
  return {values, lanes.size()};
}

Lanes lanes_from_c(const posewire_type_info& info) {
  if (info.lane_count > kMaxLanes)
    throw Breach{fmt::format("the codec left a lane_count of {}", info.lane_count)};
  Lanes lanes;
  for (const posewire_lane lane : std::span(info.lanes, info.lane_count)) {
    if (lane.bits < 1 || lane.bits > 32)
      throw Breach{fmt::format("the codec left a lane of {} bits", lane.bits)};
    lanes.push_back({lane.bits, lane.offset != 0});
  }
  return lanes;
}

// Floats are copied as bytes, so that no NaN changes.
void transform_to_c(const TransformBits& transform, posewire_transform& out) {
  std::memcpy(out.position, transform.position.data(), sizeof out.position);
  std::memcpy(&out.rotation, transform.rotation.data(), sizeof out.rotation);
  out.teleports = transform.teleports;
}

TransformBits transform_from_c(const posewire_transform& transform) {
  if (transform.teleports > 255)
    throw Breach{fmt::format("the codec left `teleports` at {}", transform.teleports)};
  return {std::bit_cast<std::array<FloatBits, 3>>(transform.position),
          std::bit_cast<std::array<FloatBits, 4>>(transform.rotation),
          static_cast<std::uint8_t>(transform.teleports)};
}

// With room to spare, so that a receiver that misreads a snapshot gives a wrong answer, not a
// crash.
std::size_t most_records(const op::MixedReceive& request) {
  constexpr std::size_t kSmallestEntryBits = 20;
  const TypeLanes types = lanes_by_index(request.types);
  std::set<MixedReceiver::Key> keys;
  std::size_t longest = 0;
  for (const Bytes& bytes : request.snapshots) {
    longest = std::max(longest, bytes.size());
    BitReader reader(bytes);
    const Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types);
    for (std::size_t i = 0; snapshot && i < snapshot->entries.size(); ++i)
      keys.emplace(snapshot->entries[i].entity, snapshot->entries[i].wire_index);
  }
  return keys.size() + 8 * longest / kSmallestEntryBits + 1;
}

struct RecordSink {
  std::vector<HeldRecord>& records;
  std::size_t most;
  bool overflowed = false;

  static void take(void* context, std::uint32_t entity, std::uint32_t index,
                   posewire_bytes record) {
    RecordSink& sink = *static_cast<RecordSink*>(context);
    if (sink.records.size() == sink.most || record.size > POSEWIRE_MAX_LANES_BYTES) {
      sink.overflowed = true;  // an exception must not pass through the codec
      return;
    }
    sink.records.push_back({entity, index, {record.data, record.data + record.size}});
  }
};

}  // namespace

bool has_game(const posewire_codec& c, Op op) {
  if (op == Op("lanes_encode")) return c.lanes_encode != nullptr;
  if (op == Op("lanes_decode")) return c.lanes_decode != nullptr;
  if (op == Op("transform_type")) return c.transform_type != nullptr;
  if (op == Op("transform_encode")) return c.transform_encode != nullptr;
  if (op == Op("transform_decode")) return c.transform_decode != nullptr;
  if (op == Op("type")) return c.type != nullptr;
  return c.mixed_size != nullptr && c.mixed_init != nullptr && c.mixed_receive != nullptr &&
         c.mixed_records != nullptr;
}

Reply call_game(const CCall& in, const op::LanesEncode& request) {
  return in.written<op::LanesEncode>(
      POSEWIRE_MAX_LANES_BYTES, "delta", [&](auto* output, auto* bits) {
        return in.c.lanes_encode(lanes_to_c(in, request.lanes),
                                 in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.current, "current"), output, bits);
      });
}

Reply call_game(const CCall& in, const op::LanesDecode& request) {
  return in.written<op::LanesDecode>(
      POSEWIRE_MAX_LANES_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.lanes_decode(lanes_to_c(in, request.lanes),
                                 in.bytes(request.baseline, "baseline"),
                                 in.bytes(request.delta, "delta"), output, bits);
      });
}

Reply call_game(const CCall& in, const op::TransformType& request) {
  auto* info = in.memory.output<posewire_type_info>(1, "info");
  if (!accepted(in.c.transform_type(request.axes, info))) return refused();
  return op::TransformType::Result{
      {info->type_name, std::find(std::begin(info->type_name), std::end(info->type_name), 0)},
      info->type_id,
      info->priority,
      lanes_from_c(*info)};
}

Reply call_game(const CCall& in, const op::TransformEncode& request) {
  auto* transform = in.memory.output<posewire_transform>(1, "transform");
  transform_to_c(request.transform, *transform);
  return in.written<op::TransformEncode>(
      POSEWIRE_MAX_TRANSFORM_BYTES, "record", [&](auto* output, auto* bits) {
        return in.c.transform_encode(request.axes.mask(), transform, output, bits);
      });
}

Reply call_game(const CCall& in, const op::TransformDecode& request) {
  auto* transform = in.memory.output<posewire_transform>(1, "transform");
  if (request.held) transform_to_c(*request.held, *transform);
  auto* bits = in.memory.output<std::uint32_t>(1, "bits");
  if (!accepted(in.c.transform_decode(request.axes.mask(), in.bytes(request.bytes, "record"),
                                      request.held ? 1 : 0, transform, bits)))
    return refused();
  return op::TransformDecode::Result{transform_from_c(*transform), *bits};
}

Reply call_game(const CCall& in, const op::Type& request) {
  auto* info = in.memory.output<posewire_type_info>(1, "info");
  if (!accepted(in.c.type(in.text(request.name), info))) return refused();
  return op::Type::Result{info->type_id, info->priority, lanes_from_c(*info)};
}

Reply call_game(const CCall& in, const op::MixedReceive& request) {
  auto* types = in.memory.output<posewire_mixed_type>(request.types.size(), "types");
  for (std::size_t i = 0; i < request.types.size(); ++i)
    types[i] = {in.text(request.types[i].name), lanes_to_c(in, request.types[i].lanes)};
  const std::size_t max_records = most_records(request);
  const auto* connection = in.memory.input(
      std::array{posewire_mixed_connection{types, request.types.size(), max_records}},
      "connection");
  void* receiver = in.state(in.c.mixed_size(connection));
  in.c.mixed_init(receiver, connection);
  const std::unique_ptr<void, void (*)(void*)> owner(
      in.c.mixed_destroy == nullptr ? nullptr : receiver, in.c.mixed_destroy);

  op::MixedReceive::Result result;
  for (const Bytes& snapshot : request.snapshots) {
    const posewire_status status = in.c.mixed_receive(receiver, in.bytes(snapshot, "snapshot"));
    MixedStep& step = result.steps.emplace_back();
    step.outcome = status == POSEWIRE_STALE ? StepOutcome::stale
                   : accepted(status)       ? StepOutcome::applied
                                            : StepOutcome::refused;
    if (step.outcome == StepOutcome::refused) break;
    RecordSink sink{step.records, max_records};
    in.c.mixed_records(receiver, RecordSink::take, &sink);
    if (sink.overflowed)
      throw Breach{"mixed_records gave more than max_records, or one longer than any lanes make"};
  }
  return result;
}

void sweep_positions(const posewire_codec& c, Word start, std::span<Word> levels) {
  posewire_transform transform{{}, {0, 0, 0, 1}, 0};
  for (Word& level : levels) {
    std::memcpy(transform.position, &start, sizeof start);
    ++start;
    std::array<std::uint8_t, POSEWIRE_MAX_TRANSFORM_BYTES> record{};
    posewire_output output{record.data(), record.size(), 0};
    std::uint32_t bits = 0;
    const bool done = c.transform_encode(1, &transform, &output, &bits) == POSEWIRE_OK;
    level = done ? record[0] | Word{record[1]} << 8 : ~Word{0};
  }
}

}  // namespace posewire::suite
