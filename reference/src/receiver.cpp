#include "posewire/receiver.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

namespace posewire {

Result<Reception> Receiver::receive(std::span<const std::uint8_t> bytes) {
  const Result<Word> tick = BitReader(bytes).read(kTickBits, "tick");
  if (!tick) return tick.error();
  if (last_applied_ && !is_after(*tick, *last_applied_)) return Reception::stale;  // RCV-2

  BitReader reader(bytes);
  const Result<Snapshot> snapshot = read_snapshot(reader, replicator_);
  if (!snapshot) return snapshot.error();
  Result<Histories> touched = histories_after(*snapshot);
  if (!touched) return touched.error();

  for (const Entity entity : snapshot->removals) histories_.erase(entity);  // RCV-4
  for (auto& [entity, history] : *std::move(touched)) histories_[entity] = std::move(history);
  last_applied_ = *tick;
  return Reception::applied;
}

// Those of the entities that get a record. They are copies, so that a refusal changes nothing.
Result<Receiver::Histories> Receiver::histories_after(const Snapshot& snapshot) const {
  const std::set<Entity> removed(snapshot.removals.begin(), snapshot.removals.end());
  std::size_t held = histories_.size();
  for (const Entity entity : removed) held -= histories_.count(entity);

  Histories histories;
  for (const SnapshotRecord& record : snapshot.records) {
    History& history = histories[record.entity];
    const bool kept = histories_.contains(record.entity) && !removed.contains(record.entity);
    if (history.empty() && kept) history = histories_.at(record.entity);
    if (history.empty() && ++held > max_entities_) {
      return Error{"", "entity", record.bit_offset,
                   "this receiver holds at most " + std::to_string(max_entities_) + " entities"};
    }
    const Tick captured = capture_tick(snapshot, record);
    if (const auto* against = std::get_if<BaselineDelta>(&record.body)) {
      const Tick wanted = captured - against->distance;  // RCV-6
      const auto baseline =                              // RCV-8: the oldest comes first
          std::find_if(history.begin(), history.end(),
                       [&](const Arrival& arrival) { return arrival.captured == wanted; });
      if (baseline == history.end()) {
        return Error{"RCV-11", "baseline", record.bit_offset,
                     "entity " + std::to_string(record.entity) +
                         " has no record captured at tick " + std::to_string(wanted)};
      }
      history.push_back({captured, apply_delta(baseline->record, against->delta)});
    } else {
      history.push_back({captured, std::get<Record>(record.body)});
    }
    if (history.size() > kHistoryLength) history.erase(history.begin());  // RCV-7
  }
  return histories;
}

std::map<Entity, Pose> Receiver::poses() const {
  std::map<Entity, Pose> poses;
  for (const auto& [entity, history] : histories_) {
    poses[entity] = to_pose(replicator_.table, history.back().record);  // RCV-5
  }
  return poses;
}

}  // namespace posewire
