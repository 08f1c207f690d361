#include "subject/c_connection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>

#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

using Owner = std::unique_ptr<void, void (*)(void*)>;
Owner owner_of(void* state, void (*destroy)(void*)) {
  return {destroy == nullptr ? nullptr : state, destroy};
}

// With room to spare, so that a receiver that misreads a snapshot gives a wrong answer, not a
// crash.
std::size_t most_records(const op::MixedReceive& request) {
  constexpr std::size_t kSmallestEntryBits = 20;
  const TypeLanes types = lanes_by_index(request.types);
  std::set<RecordKey> keys;
  std::size_t longest = 0;
  std::size_t unparsed = 0;  // their entries before the fault may take effect
  for (const Bytes& bytes : request.snapshots) {
    longest = std::max(longest, bytes.size());
    BitReader reader(bytes);
    const Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types);
    unparsed += snapshot ? 0 : bytes.size();
    for (std::size_t i = 0; snapshot && i < snapshot->entries.size(); ++i)
      keys.emplace(snapshot->entries[i].entity, snapshot->entries[i].wire_index);
  }
  return keys.size() + 8 * std::max(longest, unparsed) / kSmallestEntryBits + 1;
}

// Takes a step's records from the codec. An exception must not pass through it, so a breach of the
// interface is only noted until it has returned.
struct RecordSink {
  std::size_t most;
  std::vector<HeldRecord> records;
  bool overflowed = false;

  static HeldRecord* add(void* context, Entity entity, Word index, bool fits) {
    RecordSink& sink = *static_cast<RecordSink*>(context);
    sink.overflowed = sink.overflowed || !fits || sink.records.size() == sink.most;
    return sink.overflowed ? nullptr : &sink.records.emplace_back(HeldRecord{entity, index});
  }
  static void take_bytes(void* context, Entity entity, Word index, posewire_bytes record) {
    if (HeldRecord* held = add(context, entity, index, record.size <= POSEWIRE_MAX_LANES_BYTES))
      held->bytes.assign(record.data, record.data + record.size);
  }
  static void take_values(void* context, Entity entity, Word index, const Word* values,
                          std::size_t count) {
    if (HeldRecord* held = add(context, entity, index, count <= kMaxLanes))
      held->values.emplace(values, values + count);
  }
  static void take_pose(void* context, Entity entity, Word index, const posewire_float_pose* pose) {
    if (HeldRecord* held = add(context, entity, index, pose->count <= 255)) {
      held->count = static_cast<std::uint8_t>(pose->count);
      held->rotations = rotations_from_c(*pose);
    }
  }
  static void take_transform(void* context, Entity entity, Word index,
                             const posewire_transform* transform) {
    if (HeldRecord* held = add(context, entity, index, transform->teleports <= 255))
      held->transform = transform_from_c(*transform);
  }

  void fill(void (*list)(const void*, const posewire_holdings*), const void* receiver) {
    const posewire_holdings holdings{this, take_pose, take_transform, take_values};
    list(receiver, &holdings);
  }
  std::vector<HeldRecord> taken() {
    if (overflowed)
      throw Breach{
          "the receiver listed more records than were sent, or one that no lanes can hold"};
    return std::move(records);
  }
};

std::vector<HeldPose> poses_in(std::vector<HeldRecord> records) {
  sort_by(records, [](const HeldRecord& record) { return record.entity; });
  std::vector<HeldPose> poses;
  for (HeldRecord& record : records) {
    if (!record.rotations) throw Breach{"receiver_holdings may list only poses"};
    poses.push_back({record.entity, {record.count}, std::move(record.rotations)});
  }
  return poses;
}

// `list` fills in what the receiver holds.
template <class Results>
Results steps_of(const CCall& in, void* receiver, posewire_status (*receive)(void*, posewire_bytes),
                 const auto& request, auto list) {
  Results result;
  for (const Bytes& snapshot : request.snapshots) {
    const posewire_status status = receive(receiver, in.bytes(snapshot, "snapshot"));
    auto& step = result.steps.emplace_back();
    step.outcome = status == POSEWIRE_STALE ? StepOutcome::stale
                   : accepted(status)       ? StepOutcome::applied
                                            : StepOutcome::refused;
    if (step.outcome != StepOutcome::refused) {
      list(step);
    } else if (in.c.feeds_on == 0 || !request.feed_on.value_or(false)) {
      break;
    }
  }
  return result;
}

// There may be thousands of types, so all their lanes share one guard.
const posewire_mixed_type* types_to_c(const CCall& in, const std::vector<MixedType>& types) {
  std::vector<std::string> names;
  Lanes all_lanes;
  for (const MixedType& type : types) {
    names.push_back(type.name);
    all_lanes.insert(all_lanes.end(), type.lanes.begin(), type.lanes.end());
  }
  const std::vector<posewire_text> texts = in.texts(names);
  const posewire_lane* lanes = in.lanes(all_lanes).values;
  std::vector<posewire_mixed_type> listed;
  for (const MixedType& type : types) {
    listed.push_back({texts[listed.size()], {lanes, type.lanes.size()}});
    lanes += type.lanes.size();
  }
  return in.memory.input(listed, "types");
}

}  // namespace

Reply call_connection(const CCall& in, const op::Receive& request) {
  constexpr std::size_t kSmallestWholeEntryBytes = 45;  // each entity starts with one
  std::size_t total = 0;
  for (const Bytes& snapshot : request.snapshots) total += snapshot.size();
  const std::size_t max_entities = total / kSmallestWholeEntryBytes + 2;
  void* receiver = in.state(in.c.receiver_size(max_entities));
  in.c.receiver_init(receiver, in.connection(request.widths, request.names, max_entities));
  const Owner owner = owner_of(receiver, in.c.receiver_destroy);

  auto* poses = in.memory.output<posewire_entity_pose>(max_entities, "poses");
  return steps_of<op::Receive::Result>(
      in, receiver, in.c.receiver_receive, request, [&](ReceiveStep& step) {
        if (in.c.receiver_holdings != nullptr) {
          RecordSink sink{max_entities};
          sink.fill(in.c.receiver_holdings, receiver);
          step.poses = poses_in(sink.taken());
          return;
        }
        const std::size_t held = in.c.receiver_poses(receiver, poses);
        if (held > max_entities)
          throw Breach{fmt::format("receiver_poses returned {}, above max_entities", held)};
        for (std::size_t i = 0; i < held; ++i)
          step.poses.push_back({poses[i].entity, from_c(poses[i].pose)});
      });
}

Reply call_connection(const CCall& in, const op::MixedReceive& request) {
  const std::size_t max_records = most_records(request);
  const posewire_mixed_type* types = types_to_c(in, request.types);
  const auto* connection = in.memory.input(
      std::array{posewire_mixed_connection{types, request.types.size(), max_records}},
      "connection");
  void* receiver = in.state(in.c.mixed_size(connection));
  in.c.mixed_init(receiver, connection);
  const Owner owner = owner_of(receiver, in.c.mixed_destroy);

  return steps_of<op::MixedReceive::Result>(
      in, receiver, in.c.mixed_receive, request, [&](MixedStep& step) {
        RecordSink sink{max_records};
        in.c.mixed_holdings != nullptr
            ? sink.fill(in.c.mixed_holdings, receiver)
            : in.c.mixed_records(receiver, RecordSink::take_bytes, &sink);
        step.records = sink.taken();
      });
}

Reply call_connection(const CCall& in, const op::Send& request) {
  std::set<Entity> entities;
  for (const SendStep& step : request.steps) {
    for (const EntityPose& each : step.poses) entities.insert(each.entity);
  }
  void* sender = in.state(in.c.sender_size(entities.size()));
  in.c.sender_init(sender, in.connection(request.widths, request.names, entities.size()));
  const Owner owner = owner_of(sender, in.c.sender_destroy);

  const std::size_t capacity =
      std::max<std::size_t>(POSEWIRE_MAX_SNAPSHOT_BYTES, request.budget_bits() / 8 + 1);
  std::set<Tick> sent;
  op::Send::Result result;
  for (const SendStep& step : request.steps) {
    for (const Tick tick : step.acks) {
      if (sent.contains(tick)) in.c.sender_acknowledge(sender, tick);
    }
    auto* world = in.memory.output<posewire_entity_pose>(step.poses.size(), "world");
    for (std::size_t i = 0; i < step.poses.size(); ++i)
      world[i] = {step.poses[i].entity, to_c(step.poses[i].pose)};
    in.memory.seal();
    auto* data = in.memory.output<std::uint8_t>(capacity, "snapshot");
    posewire_output output{data, capacity, SIZE_MAX};
    if (!accepted(in.c.sender_send(sender, step.tick, world, step.poses.size(), &output)))
      return refused();
    std::optional<Bytes>& snapshot = result.snapshots.emplace_back();
    if (output.size == 0) continue;
    snapshot = taken(output, data, capacity);
    sent.insert(step.tick);
  }
  return result;
}

}  // namespace posewire::suite
