#include "judges/sender_log.hpp"

#include <algorithm>
#include <utility>

#include "posewire/sender.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

constexpr int kEntryFlagBits = 3;

}  // namespace

const Version* Life::at(std::size_t step) const {
  if (step > last_step) return nullptr;
  const auto later = std::partition_point(versions.begin(), versions.end(),
                                          [&](const Version& each) { return each.since <= step; });
  return later == versions.begin() ? nullptr : &later[-1];
}

SenderLog::SenderLog(const op::Send& request)
    : replicator(replicator_of(request.widths, request.names)),
      budget_bits(request.budget_bits()) {}

std::optional<std::size_t> SenderLog::step_at(Tick tick) const {
  if (steps.empty() || tick - steps.front().tick >= steps.size()) return std::nullopt;
  return tick - steps.front().tick;
}

void SenderLog::take_acknowledgement(Tick tick) {
  const std::optional<std::size_t> at = step_at(tick);
  if (!at || steps[*at].bits == 0) return;
  steps[*at].first_acknowledged = steps[*at].first_acknowledged.value_or(now());
  steps[*at].last_acknowledged = now();
  for (const Entity entity : steps[*at].removals) {
    if (const auto found = owed.find(entity); found != owed.end() && *at >= found->second)
      owed.erase(found);
    gone_unsent_.erase(entity);
  }
}

void SenderLog::begin(const SendStep& next) {
  steps.push_back({next.tick});
  for (const Tick tick : next.acks) take_acknowledgement(tick);
  last_was_acknowledged =
      now() == 0 || steps[now() - 1].bits == 0 || steps[now() - 1].last_acknowledged;

  const std::vector<Life*> before = std::exchange(live, {});
  entities_changed = records_changed = false;
  for (const auto& [entity, pose] : next.poses) {
    Life& life = *live.emplace_back(&lives[entity]);
    life.entity = entity;
    life.last_step = now();
    entities_changed = entities_changed || life.versions.empty();
    if (!life.versions.empty() && life.pose == pose) continue;
    life.pose = pose;
    const Record record = to_record(replicator.table, pose);
    if (!life.versions.empty() && life.versions.back().record == record) continue;
    life.versions.push_back({now(), record});
    records_changed = true;
  }
  for (const Life* life : before) {
    if (is_live(*life)) continue;
    entities_changed = true;
    life->sent.empty() ? void(gone_unsent_.insert(life->entity)) : void(owed[life->entity] = now());
  }
  removal_bits_ = kEmptySnapshotBits;
  for (const auto& [entity, since] : owed) removal_bits_ += 1 + varint_bits(entity);
}

bool SenderLog::look_alike(Version& a, Version& b) const {
  if (a.since == b.since && a.record == b.record) return true;
  for (Version* version : {&a, &b}) {
    if (version->hash) continue;
    Word hash = 2166136261U;
    for (const Word byte : record_bytes(replicator.table, version->record))
      hash = (hash ^ byte) * 16777619U;
    version->hash = hash;
  }
  return a.hash == b.hash;
}

// By how much a delta that SND-4 allows could be longer than the record, with its distance.
int SenderLog::worst_delta_excess(const Life& life) const {
  const Table& table = replicator.table;
  int excess = 0;
  for (std::size_t back = 1; back <= kMaxDistance && back <= now(); ++back) {
    const Version* before = life.at(now() - back);
    if (before == nullptr) continue;
    const Delta delta = make_delta(before->record, life.versions.back().record);
    const int saved = record_bits(table) - delta_bits(table, delta);
    if (saved > 0) excess = std::max(excess, kDistanceBits - saved);
  }
  return excess;
}

bool SenderLog::everything_fits() const {
  std::size_t bits =
      removal_bits_ + live.size() * (kEntryFlagBits + varint_bits(replicator.wire_index) +
                                     record_bits(replicator.table));
  for (const Life* life : live) bits += varint_bits(life->entity);
  if (bits <= budget_bits && bits + kDistanceBits * live.size() > budget_bits) {
    for (const Life* life : live) bits += worst_delta_excess(*life);
  }
  return bits <= budget_bits;
}

bool SenderLog::has_room() const {
  std::size_t bits = removal_bits_;
  for (const Entity entity : steps.back().removals)
    bits += gone_unsent_.contains(entity) ? 1 + varint_bits(entity) : 0;
  Entity longest = 0;
  for (const Life* life : live) longest = std::max(longest, life->entity);
  return bits + kEntryFlagBits + varint_bits(longest) + varint_bits(replicator.wire_index) +
             record_bits(replicator.table) + (kDistanceBits - 1) <=
         budget_bits;
}

}  // namespace posewire::suite
