#include "posewire/sender.hpp"

#include <algorithm>
#include <utility>

namespace posewire {

void Sender::acknowledge(Tick tick) {
  // SND-3: an acknowledgement covers its own snapshot and no other.
  const auto snapshot = std::find_if(sent_snapshots_.begin(), sent_snapshots_.end(),
                                     [&](const SentSnapshot& sent) { return sent.tick == tick; });
  if (snapshot == sent_snapshots_.end()) return;

  for (const Entity entity : snapshot->removals) {  // SND-6
    const auto owed = removals_owed_.find(entity);
    if (owed != removals_owed_.end() && snapshot->step >= owed->second) removals_owed_.erase(owed);
  }
  for (const Entity entity : snapshot->entities) {
    const auto found = tracked_.find(entity);
    if (found == tracked_.end()) continue;
    Tracked& tracked = found->second;
    // SND-9: an older acknowledgement says nothing about what the receiver holds now.
    if (snapshot->step >= tracked.same_since) tracked.delivered = true;
    for (SentRecord& sent : tracked.sent) {
      if (sent.step == snapshot->step) sent.acknowledged = true;
    }
  }
}

// Removals go first, then records for as long as they fit. Whatever does not fit is still owed at
// the next tick, so nothing needs a queue.
std::optional<Bytes> Sender::send(Tick tick, const std::map<Entity, Pose>& world) {
  ++step_;
  note_departures(world);

  Snapshot snapshot{tick, {}, {}};
  std::size_t bits = kEmptySnapshotBits;
  const auto take_room = [&](std::size_t wanted) {  // SND-1
    if (bits + wanted > budget_bits_) return false;
    bits += wanted;
    return true;
  };

  for (const auto& [entity, since] : removals_owed_) {  // SND-6; the rest stay owed (SND-9)
    if (take_room(1 + varint_bits(entity))) snapshot.removals.push_back(entity);
  }
  std::vector<Entity> carried;
  for (const Entity entity : entities_owed(world)) {
    const Record record = to_record(replicator_.table, world.at(entity));  // SND-2
    const SnapshotRecord encoded = encode(tick, entity, record);
    BitWriter trial;
    write_snapshot_record(trial, replicator_, encoded);
    if (!take_room(trial.bits_written())) break;
    snapshot.records.push_back(encoded);
    carried.push_back(entity);
    remember(tick, entity, record);
  }
  if (snapshot.removals.empty() && carried.empty()) return std::nullopt;

  sent_snapshots_.push_back({step_, tick, snapshot.removals, carried});
  if (sent_snapshots_.size() > kRememberedSnapshots) sent_snapshots_.pop_front();
  BitWriter writer;
  write_snapshot(writer, replicator_, snapshot);
  return writer.bytes();
}

void Sender::note_departures(const std::map<Entity, Pose>& world) {
  for (const auto& [entity, tracked] : tracked_) {
    if (!world.contains(entity)) removals_owed_[entity] = step_;
  }
  std::erase_if(tracked_, [&](const auto& entry) { return !world.contains(entry.first); });
  // SND-2: a number that is used again is live.
  std::erase_if(removals_owed_, [&](const auto& entry) { return world.contains(entry.first); });
}

std::vector<Entity> Sender::entities_owed(const std::map<Entity, Pose>& world) const {
  std::vector<std::pair<Step, Entity>> waiting;
  for (const auto& [entity, pose] : world) {
    const auto found = tracked_.find(entity);
    if (found == tracked_.end()) {
      waiting.emplace_back(0, entity);
      continue;
    }
    const SentRecord& last = found->second.sent.back();
    const bool held = found->second.delivered && last.record == to_record(replicator_.table, pose);
    if (!held) waiting.emplace_back(last.step, entity);  // SND-7, SND-8
  }
  std::sort(waiting.begin(), waiting.end());  // SND-11, SND-12: the longest wait comes first

  std::vector<Entity> entities;
  entities.reserve(waiting.size());
  for (const auto& [last_sent, entity] : waiting) entities.push_back(entity);
  return entities;
}

// A baseline must be one that the receiver is sure to hold: acknowledged, and still in its history.
SnapshotRecord Sender::encode(Tick tick, Entity entity, const Record& record) const {
  SnapshotRecord encoded{entity, std::nullopt, record};
  const auto found = tracked_.find(entity);
  if (found == tracked_.end()) return encoded;

  for (const SentRecord& sent : found->second.sent) {  // SND-5: the newest that will do wins
    const Word distance = tick - sent.tick;
    if (!sent.acknowledged || distance == 0 || distance > kMaxDistance) continue;  // SND-3
    const Delta delta = make_delta(sent.record, record);
    if (delta_bits(replicator_.table, delta) < record_bits(replicator_.table)) {  // SND-4
      encoded.body = BaselineDelta{distance, delta};
    }
  }
  return encoded;
}

void Sender::remember(Tick tick, Entity entity, const Record& record) {
  Tracked& tracked = tracked_[entity];
  if (tracked.sent.empty() || tracked.sent.back().record != record) {
    tracked.same_since = step_;
    tracked.delivered = false;
  }
  tracked.sent.push_back({step_, tick, record});
  if (tracked.sent.size() > kHistoryLength) tracked.sent.pop_front();  // SND-3
}

}  // namespace posewire
