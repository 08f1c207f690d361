#include "posewire/mixed.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "posewire/identity.hpp"
#include "posewire/transform.hpp"

namespace posewire {
namespace {

Result<MixedEntry> read_mixed_entry(BitReader& reader, const TypeLanes& types) {
  const std::size_t start = reader.bits_read();
  const Result<Word> entity = reader.read_varint("entity");
  if (!entity) return entity.error();

  const std::size_t index_offset = reader.bits_read();
  const Result<Word> index = reader.read_varint("wire index");
  if (!index) return index.error();
  if (*index >= types.size()) {
    return Error{"RCV-10", "wire index", index_offset,
                 std::to_string(*index) + " is outside the registry"};
  }
  const Lanes& lanes = types[*index];  // MIX-1
  if (lanes.empty()) {
    return Error{"MIX-5", "wire index", index_offset,
                 "the lanes of type " + std::to_string(*index) + " are unknown"};
  }

  const Result<Timing> timing = read_timing(reader);
  if (!timing) return timing.error();
  if (const std::optional<Word> distance = timing->distance) {
    const Result<Changes> changes = read_changes(reader, lanes);
    if (!changes) return changes.error();
    return MixedEntry{*entity, *index, timing->age, BaselineChanges{*distance, *changes}, start};
  }
  const Result<Values> values = read_values(reader, lanes);
  if (!values) return values.error();
  return MixedEntry{*entity, *index, timing->age, *values, start};
}

}  // namespace

Lanes pose_lanes(const Table& table) {
  Lanes lanes;
  for (const int bits : table.lane_bits()) lanes.push_back({bits});
  return lanes;
}

const std::vector<BuiltInType>& built_in_types() {  // MIX-6
  static const std::vector<BuiltInType> types = {
      {"Vixen.Net.Replication.NetworkSpawn", *parse_lanes("32 32 32"), 1000},
      {"Vixen.Net.Motion.NetworkParent", *parse_lanes("32"), 500},
      {"Vixen.Net.Animation.NetworkAnimatorParameters",
       *parse_lanes("8 32 32 32 32 32 32 32 32 32 32 32 32 32 32 32 32"), 25},
      {"Vixen.Net.Animation.NetworkAnimator", *parse_lanes("16 8o 10o"), 24},
      {kTransformName, transform_lanes(Axes()), kTransformPriority},
      {kBareName, pose_lanes(Table::Full()), 20},
      {"Vixen.Net.Physics.NetworkRigidBody", *parse_lanes("12o 12o 12o 12o 12o 12o 1"), 15},
      {"Vixen.Net.Audio.NetworkAudioSource", *parse_lanes("2 8 8o 10o"), 5}};
  return types;
}

void write_mixed_snapshot(BitWriter& writer, const TypeLanes& types,
                          const MixedSnapshot& snapshot) {
  write_opening(writer, snapshot.tick, snapshot.removals);
  for (const MixedEntry& entry : snapshot.entries) {
    const Lanes& lanes = types.at(entry.wire_index);
    if (const auto* against = std::get_if<BaselineChanges>(&entry.body)) {
      write_entry_head(writer, entry.entity, entry.wire_index, {entry.age, against->distance});
      write_changes(writer, lanes, against->changes);
    } else {
      write_entry_head(writer, entry.entity, entry.wire_index, {entry.age, std::nullopt});
      write_values(writer, lanes, std::get<Values>(entry.body));
    }
  }
  writer.write(0, 1);
}

Result<MixedSnapshot> read_mixed_snapshot(BitReader& reader, const TypeLanes& types) {
  const Result<Snapshot> opening = read_opening(reader);
  if (!opening) return opening.error();
  MixedSnapshot snapshot{opening->tick, opening->removals, {}};
  while (true) {
    const Result<Word> more = reader.read(1, "record flag");
    if (!more) return more.error();
    if (*more == 0) return snapshot;
    Result<MixedEntry> entry = read_mixed_entry(reader, types);
    if (!entry) return entry.error();
    snapshot.entries.push_back(*std::move(entry));
  }
}

Result<Reception> MixedReceiver::receive(std::span<const std::uint8_t> bytes) {
  const Result<Word> tick = BitReader(bytes).read(kTickBits, "tick");
  if (!tick) return tick.error();
  if (last_applied_ && !is_after(*tick, *last_applied_)) return Reception::stale;  // RCV-2

  BitReader reader(bytes);
  const Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types_);
  if (!snapshot) return snapshot.error();
  Result<Histories> touched = histories_after(*snapshot);
  if (!touched) return touched.error();

  for (const Entity entity : snapshot->removals) {  // MIX-4
    for (Word index = 0; index < types_.size(); ++index) histories_.erase({entity, index});
  }
  for (auto& [key, history] : *std::move(touched)) histories_[key] = std::move(history);
  last_applied_ = *tick;
  return Reception::applied;
}

// Those that get a record. They are copies, so that a refusal changes nothing.
Result<MixedReceiver::Histories> MixedReceiver::histories_after(
    const MixedSnapshot& snapshot) const {
  const std::set<Entity> removed(snapshot.removals.begin(), snapshot.removals.end());
  std::size_t held = histories_.size();
  for (const Entity entity : removed) {
    for (Word index = 0; index < types_.size(); ++index) held -= histories_.count({entity, index});
  }

  Histories histories;
  for (const MixedEntry& entry : snapshot.entries) {
    const Key key = {entry.entity, entry.wire_index};
    std::deque<Arrival>& history = histories[key];
    const bool kept = histories_.contains(key) && !removed.contains(entry.entity);
    if (history.empty() && kept) history = histories_.at(key);
    if (history.empty() && ++held > max_records_) {
      return Error{"", "entity", entry.bit_offset,
                   "this receiver holds at most " + std::to_string(max_records_) + " records"};
    }
    const Tick captured = snapshot.tick - entry.age.value_or(0);  // RCV-6
    if (const auto* against = std::get_if<BaselineChanges>(&entry.body)) {
      const Tick wanted = captured - against->distance;
      const auto baseline =  // RCV-8
          std::find_if(history.begin(), history.end(),
                       [&](const Arrival& arrival) { return arrival.captured == wanted; });
      if (baseline == history.end()) {
        return Error{"RCV-11", "baseline", entry.bit_offset,
                     "entity " + std::to_string(entry.entity) + " has no record of type " +
                         std::to_string(entry.wire_index) + " captured at tick " +
                         std::to_string(wanted)};
      }
      history.push_back(
          {captured, apply_changes(types_[entry.wire_index], baseline->values, against->changes)});
    } else {
      history.push_back({captured, std::get<Values>(entry.body)});
    }
    if (history.size() > kHistoryLength) history.pop_front();  // MIX-3
  }
  return histories;
}

std::map<MixedReceiver::Key, Values> MixedReceiver::records() const {
  std::map<Key, Values> records;
  for (const auto& [key, history] : histories_) records[key] = history.back().values;  // MIX-2
  return records;
}

}  // namespace posewire
