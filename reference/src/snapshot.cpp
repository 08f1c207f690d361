#include "posewire/snapshot.hpp"

#include <string>
#include <utility>

namespace posewire {
namespace {

Result<SnapshotRecord> read_snapshot_record(BitReader& reader, const Replicator& replicator) {
  SnapshotRecord record;
  record.bit_offset = reader.bits_read();

  const Result<Word> entity = reader.read_varint("entity");
  if (!entity) return entity.error();
  record.entity = *entity;

  const std::size_t index_offset = reader.bits_read();
  const Result<Word> wire_index = reader.read_varint("wire index");
  if (!wire_index) return wire_index.error();
  if (*wire_index != replicator.wire_index) {
    return Error{"RCV-10", "wire index", index_offset,
                 "it is " + std::to_string(*wire_index) + ", and poses have " +
                     std::to_string(replicator.wire_index)};
  }

  const Result<Timing> timing = read_timing(reader);
  if (!timing) return timing.error();
  record.age = timing->age;
  if (const std::optional<Word> distance = timing->distance) {
    const Result<Delta> delta = read_delta(reader, replicator.table);
    if (!delta) return delta.error();
    record.body = BaselineDelta{*distance, *delta};
    return record;
  }
  const Result<Record> whole = read_record(reader, replicator.table);
  if (!whole) return whole.error();
  record.body = *whole;
  return record;
}

}  // namespace

// Ticks wrap, so "after" means less than half the circle ahead.
bool is_after(Tick a, Tick b) { return static_cast<std::int32_t>(a - b) > 0; }  // RCV-3

Tick capture_tick(const Snapshot& snapshot, const SnapshotRecord& record) {
  return snapshot.tick - record.age.value_or(0);  // RCV-6
}

// Neither list has a count. A 1 bit comes before each item, and a 0 bit ends the list.
void write_opening(BitWriter& writer, Tick tick, const std::vector<Entity>& removals) {
  writer.write(tick, kTickBits);  // RCV-1
  for (const Entity entity : removals) {
    writer.write(1, 1);
    writer.write_varint(entity);
  }
  writer.write(0, 1);
}

void write_entry_head(BitWriter& writer, Entity entity, Word wire_index, const Timing& timing) {
  writer.write(1, 1);
  writer.write_varint(entity);
  writer.write_varint(wire_index);
  writer.write(timing.age ? 1 : 0, 1);
  if (timing.age) writer.write_varint(*timing.age);
  writer.write(timing.distance ? 1 : 0, 1);
  // A distance of 0 would be useless, so four bits spell 1 to 16.
  if (timing.distance) writer.write(*timing.distance - 1, kDistanceBits);
}

void write_snapshot_record(BitWriter& writer, const Replicator& replicator,
                           const SnapshotRecord& record) {
  if (const auto* against = std::get_if<BaselineDelta>(&record.body)) {
    write_entry_head(writer, record.entity, replicator.wire_index, {record.age, against->distance});
    write_delta(writer, replicator.table, against->delta);
  } else {
    write_entry_head(writer, record.entity, replicator.wire_index, {record.age, std::nullopt});
    write_record(writer, replicator.table, std::get<Record>(record.body));
  }
}

void write_snapshot(BitWriter& writer, const Replicator& replicator, const Snapshot& snapshot) {
  write_opening(writer, snapshot.tick, snapshot.removals);
  for (const SnapshotRecord& record : snapshot.records) {
    write_snapshot_record(writer, replicator, record);
  }
  writer.write(0, 1);
}

Result<Snapshot> read_opening(BitReader& reader) {
  Snapshot snapshot;
  const Result<Word> tick = reader.read(kTickBits, "tick");  // RCV-1; RCV-9 for each error below
  if (!tick) return tick.error();
  snapshot.tick = *tick;

  while (true) {
    const Result<Word> more = reader.read(1, "removal flag");
    if (!more) return more.error();
    if (*more == 0) return snapshot;
    const Result<Word> entity = reader.read_varint("removed entity");
    if (!entity) return entity.error();
    snapshot.removals.push_back(*entity);
  }
}

Result<Timing> read_timing(BitReader& reader) {
  Timing timing;
  const Result<Word> aged = reader.read(1, "aged");
  if (!aged) return aged.error();
  if (*aged == 1) {
    const Result<Word> age = reader.read_varint("age");
    if (!age) return age.error();
    timing.age = *age;
  }
  const Result<Word> is_delta = reader.read(1, "is delta");
  if (!is_delta) return is_delta.error();
  if (*is_delta == 1) {
    const Result<Word> distance = reader.read(kDistanceBits, "distance");
    if (!distance) return distance.error();
    timing.distance = *distance + 1;
  }
  return timing;
}

Result<Snapshot> read_snapshot(BitReader& reader, const Replicator& replicator) {
  Result<Snapshot> opening = read_opening(reader);
  if (!opening) return opening;
  Snapshot snapshot = *std::move(opening);
  while (true) {
    const Result<Word> more = reader.read(1, "record flag");
    if (!more) return more.error();
    if (*more == 0) return snapshot;
    const Result<SnapshotRecord> record = read_snapshot_record(reader, replicator);
    if (!record) return record.error();
    snapshot.records.push_back(*record);
  }
}

}  // namespace posewire
