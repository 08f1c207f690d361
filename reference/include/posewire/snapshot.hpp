// spec/snapshot.md: the layout. receiver.hpp and sender.hpp hold the two ends of a connection.
//
// A snapshot is one packet: a tick, the entities that have gone, and an entry for each record that
// changed. Packets are lost and reordered, so a delta cannot mean "since the last one". It names
// its baseline by the tick at which that was captured, and the receiver keeps a history to find it
// in.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "posewire/delta.hpp"

namespace posewire {

using Tick = Word;
using Entity = Word;

inline constexpr int kTickBits = 32;
inline constexpr int kDistanceBits = 4;
inline constexpr Word kMaxDistance = 16;
inline constexpr std::size_t kHistoryLength = 16;

// What both ends of a connection agreed on at the handshake.
// TAB-7: the table is here, and in no entity.
struct Replicator {
  Table table;
  Word wire_index = 0;
};

struct BaselineDelta {
  Word distance = 1;  // 1..16 ticks before this record's capture
  Delta delta;
};

struct SnapshotRecord {
  Entity entity = 0;
  std::optional<Word> age;  // how many ticks before the snapshot it was captured
  std::variant<Record, BaselineDelta> body;
  std::size_t bit_offset = 0;  // where it was read; the writer ignores this
};

struct Snapshot {
  Tick tick = 0;
  std::vector<Entity> removals;
  std::vector<SnapshotRecord> records;
};

bool is_after(Tick a, Tick b);
Tick capture_tick(const Snapshot& snapshot, const SnapshotRecord& record);

void write_snapshot_record(BitWriter& writer, const Replicator& replicator,
                           const SnapshotRecord& record);
void write_snapshot(BitWriter& writer, const Replicator& replicator, const Snapshot& snapshot);

// Poses are the only type here, so any other wire index is refused. mixed.hpp reads them all.
Result<Snapshot> read_snapshot(BitReader& reader, const Replicator& replicator);

// The parts of the layout that are the same for every type.

// The tick and the removals.
void write_opening(BitWriter& writer, Tick tick, const std::vector<Entity>& removals);
Result<Snapshot> read_opening(BitReader& reader);

// What stands between an entry's wire index and its record or delta.
struct Timing {
  std::optional<Word> age;
  std::optional<Word> distance;  // set for a delta
};
void write_entry_head(BitWriter& writer, Entity entity, Word wire_index, const Timing& timing);
Result<Timing> read_timing(BitReader& reader);

}  // namespace posewire
