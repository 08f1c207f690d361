#pragma once

#include <optional>

#include "protocol/message.hpp"

namespace posewire::suite {

// Writes snapshots for receivers to be tested on, including ones that no right sender would write.
// Removals come before entries.
class SnapshotWriter {
 public:
  SnapshotWriter(const Replicator& replicator, Tick tick) : replicator_(replicator) {
    bits_.write(tick, kTickBits);
  }

  // These two hold for whatever is written after them.
  SnapshotWriter& spell_varints_in(int groups) {
    least_groups_ = groups;
    return *this;
  }
  SnapshotWriter& use_wire_index(Word index) {
    replicator_.wire_index = index;
    return *this;
  }
  // The varint that comes `skipped` varints from now gets five groups, the last with these bits
  // set as well, and a sixth if they ask for one.
  SnapshotWriter& overflow_varint(int skipped, Word fifth_group) {
    varints_until_overflow_ = skipped;
    fifth_group_ = fifth_group;
    return *this;
  }

  SnapshotWriter& remove(Entity entity);
  SnapshotWriter& entry(const Lanes& lanes, const MixedEntry& entry);
  // These two write a pose.
  SnapshotWriter& whole(Entity entity, const Record& record,
                        std::optional<Word> age = std::nullopt);
  SnapshotWriter& delta(Entity entity, Word distance, const Delta& delta,
                        std::optional<Word> age = std::nullopt);

  BitWriter finished() const;
  Bytes bytes() const { return finished().bytes(); }

 private:
  void varint(Word value);

  Replicator replicator_;
  BitWriter bits_;
  bool in_entries_ = false;
  int least_groups_ = 1;
  int varints_until_overflow_ = -1;
  Word fifth_group_ = 0;
};

// The bytes with every padding bit set.
Bytes with_dirty_padding(Bytes bytes, std::size_t bits);

}  // namespace posewire::suite
