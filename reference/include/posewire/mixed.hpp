// spec/mixed.md: snapshots of several types, and their receiver.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "posewire/lanes.hpp"
#include "posewire/receiver.hpp"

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

// Holds at most `max_records` pairs of entity and type. A snapshot that would leave more is
// refused. A refused snapshot changes nothing.
class MixedReceiver {
 public:
  static constexpr std::size_t kDefaultMaxRecords = 16384;
  using Key = std::pair<Entity, Word>;  // and wire index

  explicit MixedReceiver(TypeLanes types, std::size_t max_records = kDefaultMaxRecords)
      : types_(std::move(types)), max_records_(max_records) {}

  Result<Reception> receive(std::span<const std::uint8_t> bytes);

  // The tick to acknowledge.
  std::optional<Tick> last_applied() const { return last_applied_; }
  std::map<Key, Values> records() const;

 private:
  struct Arrival {
    Tick captured;
    Values values;
  };
  using Histories = std::map<Key, std::deque<Arrival>>;  // MIX-3; oldest first

  Result<Histories> histories_after(const MixedSnapshot& snapshot) const;

  TypeLanes types_;
  std::size_t max_records_;
  std::optional<Tick> last_applied_;
  Histories histories_;
};

}  // namespace posewire
