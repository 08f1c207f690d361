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

void SnapshotWriter::start_entry(Entity entity, std::optional<Word> age, bool is_delta) {
  if (!std::exchange(in_entries_, true)) bits_.write(0, 1);
  bits_.write(1, 1);
  varint(entity);
  varint(replicator_.wire_index);
  bits_.write(age ? 1 : 0, 1);
  if (age) varint(*age);
  bits_.write(is_delta ? 1 : 0, 1);
}

SnapshotWriter& SnapshotWriter::whole(Entity entity, const Record& record,
                                      std::optional<Word> age) {
  start_entry(entity, age, false);
  write_record(bits_, replicator_.table, record);
  return *this;
}

SnapshotWriter& SnapshotWriter::delta(Entity entity, Word distance, const Delta& delta,
                                      std::optional<Word> age) {
  start_entry(entity, age, true);
  bits_.write(distance - 1, kDistanceBits);
  write_delta(bits_, replicator_.table, delta);
  return *this;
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
