#include "posewire/snapshot.hpp"

#include <string>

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

  const Result<Word> aged = reader.read(1, "aged");
  if (!aged) return aged.error();
  if (*aged == 1) {
    const Result<Word> age = reader.read_varint("age");
    if (!age) return age.error();
    record.age = *age;
  }

  const Result<Word> is_delta = reader.read(1, "is delta");
  if (!is_delta) return is_delta.error();
  if (*is_delta == 0) {
    const Result<Record> whole = read_record(reader, replicator.table);
    if (!whole) return whole.error();
    record.body = *whole;
    return record;
  }
  const Result<Word> distance = reader.read(kDistanceBits, "distance");
  if (!distance) return distance.error();
  const Result<Delta> delta = read_delta(reader, replicator.table);
  if (!delta) return delta.error();
  record.body = BaselineDelta{*distance + 1, *delta};
  return record;
}

}  // namespace

bool is_after(Tick a, Tick b) { return static_cast<std::int32_t>(a - b) > 0; }  // RCV-3

Tick capture_tick(const Snapshot& snapshot, const SnapshotRecord& record) {
  return snapshot.tick - record.age.value_or(0);  // RCV-6
}

void write_snapshot_record(BitWriter& writer, const Replicator& replicator,
                           const SnapshotRecord& record) {
  writer.write(1, 1);
  writer.write_varint(record.entity);
  writer.write_varint(replicator.wire_index);
  writer.write(record.age ? 1 : 0, 1);
  if (record.age) writer.write_varint(*record.age);
  if (const auto* against = std::get_if<BaselineDelta>(&record.body)) {
    writer.write(1, 1);
    writer.write(against->distance - 1, kDistanceBits);
    write_delta(writer, replicator.table, against->delta);
  } else {
    writer.write(0, 1);
    write_record(writer, replicator.table, std::get<Record>(record.body));
  }
}

void write_snapshot(BitWriter& writer, const Replicator& replicator, const Snapshot& snapshot) {
  writer.write(snapshot.tick, kTickBits);  // RCV-1
  for (const Entity entity : snapshot.removals) {
    writer.write(1, 1);
    writer.write_varint(entity);
  }
  writer.write(0, 1);
  for (const SnapshotRecord& record : snapshot.records) {
    write_snapshot_record(writer, replicator, record);
  }
  writer.write(0, 1);
}

Result<Snapshot> read_snapshot(BitReader& reader, const Replicator& replicator) {
  Snapshot snapshot;
  const Result<Word> tick = reader.read(kTickBits, "tick");  // RCV-1; RCV-9 for each error below
  if (!tick) return tick.error();
  snapshot.tick = *tick;

  while (true) {
    const Result<Word> more = reader.read(1, "removal flag");
    if (!more) return more.error();
    if (*more == 0) break;
    const Result<Word> entity = reader.read_varint("removed entity");
    if (!entity) return entity.error();
    snapshot.removals.push_back(*entity);
  }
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
