#include "cases/snapshot_writer.hpp"

#include <algorithm>
#include <utility>

namespace posewire::suite {

void SnapshotWriter::varint(Word value) {
  const Word extra = varints_until_overflow_-- == 0 ? fifth_group_ : 0;
  const int groups = extra != 0 ? 5 : std::max(least_groups_, varint_bits(value) / 8);
  for (int group = 1; group < groups; ++group, value >>= 7) bits_.write(value | 0x80, 8);
  bits_.write(value | extra, 8);
  if ((extra & 0x80) != 0) bits_.write(0, 8);
}

SnapshotWriter& SnapshotWriter::remove(Entity entity) {
  bits_.write(1, 1);
  varint(entity);
  return *this;
}

SnapshotWriter& SnapshotWriter::entry(const Lanes& lanes, const MixedEntry& entry) {
  const auto* delta = std::get_if<BaselineChanges>(&entry.body);
  if (!std::exchange(in_entries_, true)) bits_.write(0, 1);
  bits_.write(1, 1);
  varint(entry.entity);
  varint(entry.wire_index);
  bits_.write(entry.age ? 1 : 0, 1);
  if (entry.age) varint(*entry.age);
  bits_.write(delta != nullptr ? 1 : 0, 1);
  if (delta == nullptr) {
    write_values(bits_, lanes, std::get<Values>(entry.body));
  } else {
    bits_.write(delta->distance - 1, kDistanceBits);
    write_changes(bits_, lanes, delta->changes);
  }
  return *this;
}

SnapshotWriter& SnapshotWriter::whole(Entity entity, const Record& record,
                                      std::optional<Word> age) {
  return entry(pose_lanes(replicator_.table),
               {entity, replicator_.wire_index, age, Values(record.begin(), record.end())});
}

SnapshotWriter& SnapshotWriter::delta(Entity entity, Word distance, const Delta& delta,
                                      std::optional<Word> age) {
  Changes changes;
  for (const std::optional<Word>& lane : delta)
    changes.push_back(lane ? std::optional(Change{*lane}) : std::nullopt);
  return entry(pose_lanes(replicator_.table),
               {entity, replicator_.wire_index, age, BaselineChanges{distance, changes}});
}

BitWriter SnapshotWriter::finished() const {
  BitWriter bits = bits_;
  bits.write(0, in_entries_ ? 1 : 2);
  return bits;
}

Bytes with_dirty_padding(Bytes bytes, std::size_t bits) {
  if (bits % 8 != 0) bytes[bits / 8] |= static_cast<std::uint8_t>(0xFF << (bits % 8));
  return bytes;
}

}  // namespace posewire::suite
