// Every record that a script has delivered, also those that a receiver has since forgotten. Scripts
// are made, shrunk and blamed with it. What a receiver must answer is for the reference to say.
#pragma once

#include <map>
#include <span>

#include "protocol/message.hpp"

namespace posewire::suite {

struct Arrival {
  Tick captured = 0;
  Values values;
  std::size_t number = 0;  // among all of its entity's, of any type
};

// One entity's records of one type, oldest first.
struct Track {
  std::vector<Arrival> all;
  std::size_t removed = 0;  // so many came before the entity was last removed

  // Those that a receiver still holds.
  std::span<const Arrival> history() const;
  // Null if the history lacks it.
  const Arrival* baseline(Tick wanted) const;
};

class ArrivalLog {
 public:
  using Tracks = std::map<Word, Track>;  // by wire index

  void remove(Entity entity);
  // Null for a delta whose baseline is missing, which is not logged.
  const Arrival* add(const Lanes& lanes, Tick tick, const MixedEntry& entry);

  const Tracks& tracks_of(Entity entity) { return entities_[entity]; }
  const Track& track_of(RecordKey key) { return entities_[key.first][key.second]; }
  std::size_t arrivals_of(Entity entity);

 private:
  std::map<Entity, Tracks> entities_;
};

inline Tick capture_tick(Tick tick, const MixedEntry& entry) {
  return tick - entry.age.value_or(0);
}
inline RecordKey key_of(const MixedEntry& entry) { return {entry.entity, entry.wire_index}; }

}  // namespace posewire::suite
