// What happened on a sender's connection so far: the facts that its rules are judged on.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "posewire/snapshot.hpp"
#include "protocol/message.hpp"

namespace posewire::suite {

struct SentRecord {
  std::size_t step = 0;
  Tick captured = 0;
  Record record{};
  std::optional<Tick> baseline;  // if it was a delta
};

struct LoggedStep {
  Tick tick = 0;
  std::map<Entity, Record> world;
  std::vector<Tick> acks;  // those that count: for snapshots that were sent
  std::size_t bits = 0;    // 0 if nothing was sent
  std::set<Entity> removals;
  bool acknowledged = false;
};

struct SenderLog {
  std::vector<LoggedStep> steps;
  std::map<Entity, std::vector<SentRecord>> sent;

  std::optional<std::size_t> step_at(Tick tick) const;
  // Null if the entity was not live at that step.
  const Record* record_at(std::size_t step, Entity entity) const;
  // Whether a record of every entity of the last step fits the budget, after this many bits.
  bool world_fits_after(std::size_t bits, const Replicator& replicator) const;

  // One entity's side of it, a line for each step at which something happened.
  std::vector<std::string> story_of(Entity entity) const;
};

}  // namespace posewire::suite
