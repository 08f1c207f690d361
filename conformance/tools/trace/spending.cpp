#include "trace/spending.hpp"

#include <algorithm>
#include <set>

namespace posewire::suite {
namespace {

constexpr std::size_t kUsualBudgetBytes = 1200;
constexpr std::size_t kEntryHeadBits = 3 + 16 + 8;

}  // namespace

Spending::Spending(TracedConnection& connection, const TraceOptions& options)
    : connection_(connection), options_(options) {
  connection.budget = options.budget.value_or(kUsualBudgetBytes);
}

Spending::Account Spending::open(RecordKey key, const Lanes& lanes) {
  TypeCost& type = connection_.types[key.second];
  type.lane_bits.resize(lanes.size());
  type.lane_sent.resize(lanes.size());
  largest_entry_bits_ = std::max(largest_entry_bits_, kEntryHeadBits + values_bits(lanes));
  auto& entities = connection_.entities;
  const bool listed = entities.size() < kMaxListedRecords || entities.contains(key);
  EntityCost& entity = listed ? entities[key] : connection_.unlisted_entities;
  entity.last_served = snapshot_;
  return {&type, &entity, {&entity, &entity}};
}

void Spending::widen_intervals() {
  connection_.interval *= 2;
  for (auto& [index, type] : connection_.types) {
    std::vector<std::uint64_t> wider((type.bits_by_interval.size() + 1) / 2);
    for (std::size_t i = 0; i < type.bits_by_interval.size(); ++i)
      wider[i / 2] += type.bits_by_interval[i];
    type.bits_by_interval = std::move(wider);
  }
}

bool Spending::start_snapshot(std::size_t bytes, double seconds) {
  const double elapsed = std::max(0.0, seconds - connection_.start);
  while (elapsed >= connection_.interval * kMaxIntervals) widen_intervals();
  interval_ = static_cast<std::size_t>(elapsed / connection_.interval);

  // A snapshot can be one byte over its budget.
  if (!options_.budget) connection_.budget = std::max(connection_.budget, bytes - 1);
  ++snapshot_;
  has_room_ = 8 * bytes + largest_entry_bits_ <= 8 * connection_.budget;
  if (!has_room_) ++connection_.counts.full;
  const bool long_run = snapshot_ - 1 - last_with_room_ >= kStarvingWait;
  was_long_full_ = was_long_full_ || long_run;
  if (has_room_ && !long_run) end_run();
  return has_room_ && long_run;
}

void Spending::end_run() { last_with_room_ = snapshot_; }

void Spending::note_wait(const Account& account) const {
  const std::uint64_t since = std::max({account.entity->last_served, account.behind[0]->last_served,
                                        account.behind[1]->last_served, last_with_room_});
  if (snapshot_ > since)
    account.entity->longest_wait = std::max(account.entity->longest_wait, snapshot_ - 1 - since);
}

void Spending::charge(Account& account, const Account& next, const Account& last,
                      const ParsedEntry& entry, std::span<const ParsedLane> lanes) {
  note_wait(account);
  account.entity->last_served = snapshot_;
  account.behind = {next.entity, last.entity};
  if (!options_.concerns(entry.entity)) return;

  TypeCost& type = *account.type;
  const RecordCost cost =
      entry.is_delta() ? RecordCost{0, 1, 0, entry.bits} : RecordCost{1, 0, entry.bits, 0};
  type.cost.add(cost);
  account.entity->cost.add(cost);
  if (entry.is_delta()) ++connection_.distances[entry.distance - 1];
  if (type.bits_by_interval.size() <= interval_) type.bits_by_interval.resize(interval_ + 1);
  type.bits_by_interval[interval_] += entry.bits;
  std::uint64_t* bits = type.lane_bits.data();
  std::uint64_t* sent = type.lane_sent.data();
  for (const ParsedLane lane : lanes) {
    *bits++ += lane.bits;
    *sent++ += lane.sent ? 1 : 0;
  }
}

void Spending::list_the_starving(const GameTypes& types) {
  const std::optional<Word> poses = types.poses();
  const bool has_poses = poses && connection_.types.contains(*poses);
  // Some accounts were opened and never charged, as by a snapshot that was refused.
  std::erase_if(connection_.entities,
                [](const auto& each) { return each.second.cost.records() == 0; });
  std::erase_if(connection_.types,
                [](const auto& each) { return each.second.cost.records() == 0; });

  std::set<Entity> posed;
  for (const auto& [key, seen] : connection_.entities) {
    if (seen.longest_wait >= kStarvingWait || seen.greatest_age >= kStarvingWait)
      connection_.starving.push_back({key, seen});
    if (types.by_index[key.second].table) posed.insert(key.first);
  }
  if (!poses || !has_poses || !was_long_full_) return;
  for (const auto& [key, seen] : connection_.entities) {
    if (posed.insert(key.first).second) connection_.starving.push_back({{key.first, *poses}, {}});
  }
}

}  // namespace posewire::suite
