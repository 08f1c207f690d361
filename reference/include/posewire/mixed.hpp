// spec/mixed.md, and the receiver of spec/snapshot.md
//
// A real game's snapshot holds several types. An entry has no length, only a wire index, so a
// receiver must know the lanes of every type that it meets just to find the next entry.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "posewire/lanes.hpp"
#include "posewire/snapshot.hpp"

namespace posewire {

struct BuiltInType {
  std::string_view name;  // bare: with no table or mask
  Lanes lanes;
  int priority = 0;
};

// Highest priority first.
const std::vector<BuiltInType>& built_in_types();
Lanes pose_lanes(const Table& table);

// Each type's lanes, by wire index. A type whose lanes are unknown has none.
using TypeLanes = std::vector<Lanes>;
// The registry of a receiver that knows only poses.
TypeLanes poses_alone(const Replicator& replicator);

struct BaselineChanges {
  Word distance = 1;
  Changes changes;
};

struct MixedEntry {
  Entity entity = 0;
  Word wire_index = 0;
  std::optional<Word> age;
  std::variant<Values, BaselineChanges> body;
  std::size_t bit_offset = 0;  // where it was read; the writer ignores this
};

struct MixedSnapshot {
  Tick tick = 0;
  std::vector<Entity> removals;
  std::vector<MixedEntry> entries;
};

void write_mixed_snapshot(BitWriter& writer, const TypeLanes& types, const MixedSnapshot& snapshot);
Result<MixedSnapshot> read_mixed_snapshot(BitReader& reader, const TypeLanes& types);

enum class Reception { applied, stale };

// Holds at most `max_records` pairs of entity and type. A snapshot that would leave more is
// refused. A refused snapshot changes nothing.
class MixedReceiver {
 public:
  static constexpr std::size_t kDefaultMaxRecords = 16384;
  using Key = std::pair<Entity, Word>;  // and wire index

  explicit MixedReceiver(TypeLanes types, std::size_t max_records = kDefaultMaxRecords)
      : types_(std::move(types)), max_records_(max_records) {}

  Result<Reception> receive(std::span<const std::uint8_t> bytes);

  // The tick to acknowledge. RCV-12: a refused snapshot never shows here.
  std::optional<Tick> last_applied() const { return last_applied_; }
  std::map<Key, Values> records() const;

 private:
  struct Arrival {
    Tick captured;
    Values values;
  };
  using History = std::vector<Arrival>;       // oldest first; the last is the current record
  using Histories = std::map<Word, History>;  // one entity's, by wire index (MIX-3)
  using Entities = std::map<Entity, Histories>;

  Result<Entities> entities_changed_by(const MixedSnapshot& snapshot) const;
  Result<Values> rebuild(const MixedEntry& entry, Tick captured, const History& history) const;
  std::size_t records_after(const Entities& changed) const;

  TypeLanes types_;
  std::size_t max_records_;
  std::optional<Tick> last_applied_;
  Entities entities_;
};

}  // namespace posewire
