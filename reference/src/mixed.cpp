#include "posewire/mixed.hpp"

#include <algorithm>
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

TypeLanes poses_alone(const Replicator& replicator) {
  TypeLanes types(replicator.wire_index);
  types.push_back(pose_lanes(replicator.table));
  return types;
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

// A snapshot is read whole, and applied to copies, before anything is kept. So a refusal leaves the
// receiver as it was. MIX-7: these are the rules of spec/snapshot.md, for each entity and type.
Result<Reception> MixedReceiver::receive(std::span<const std::uint8_t> bytes) {
  const Result<Word> tick = BitReader(bytes).read(kTickBits, "tick");
  if (!tick) return tick.error();
  if (last_applied_ && !is_after(*tick, *last_applied_)) return Reception::stale;  // RCV-2

  BitReader reader(bytes);
  const Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types_);
  if (!snapshot) return snapshot.error();
  Result<Entities> changed = entities_changed_by(*snapshot);
  if (!changed) return changed.error();
  if (records_after(*changed) > max_records_) {
    return Error{"", "entity", 0,
                 "this receiver holds at most " + std::to_string(max_records_) + " records"};
  }

  for (auto& [entity, histories] : *std::move(changed)) entities_[entity] = std::move(histories);
  std::erase_if(entities_, [](const auto& each) { return each.second.empty(); });
  last_applied_ = *tick;
  return Reception::applied;
}

// Removals come first, so a number can be removed and used for a new entity in one snapshot.
Result<MixedReceiver::Entities> MixedReceiver::entities_changed_by(
    const MixedSnapshot& snapshot) const {
  Entities changed;
  for (const Entity entity : snapshot.removals) changed[entity] = {};  // RCV-4, MIX-4

  for (const MixedEntry& entry : snapshot.entries) {
    if (!changed.contains(entry.entity) && entities_.contains(entry.entity))
      changed[entry.entity] = entities_.at(entry.entity);
    History& history = changed[entry.entity][entry.wire_index];

    const Tick captured = snapshot.tick - entry.age.value_or(0);  // RCV-6
    Result<Values> values = rebuild(entry, captured, history);
    if (!values) return values.error();
    // The history goes by order of arrival, and keeps repeats. The sender counts in the same way.
    history.push_back({captured, *std::move(values)});
    if (history.size() > kHistoryLength) history.erase(history.begin());  // RCV-7
  }
  return changed;
}

// A delta applies to the record that it names, which is often not the current one.
Result<Values> MixedReceiver::rebuild(const MixedEntry& entry, Tick captured,
                                      const History& history) const {
  const auto* delta = std::get_if<BaselineChanges>(&entry.body);
  if (delta == nullptr) return std::get<Values>(entry.body);

  const Tick wanted = captured - delta->distance;  // RCV-6
  for (const Arrival& baseline : history) {        // RCV-8: the oldest comes first
    if (baseline.captured == wanted)
      return apply_changes(types_[entry.wire_index], baseline.values, delta->changes);
  }
  return Error{"RCV-11", "baseline", entry.bit_offset,
               "entity " + std::to_string(entry.entity) + " has no record of type " +
                   std::to_string(entry.wire_index) + " captured at tick " +
                   std::to_string(wanted)};
}

std::size_t MixedReceiver::records_after(const Entities& changed) const {
  std::size_t records = 0;
  for (const auto& [entity, histories] : changed) records += histories.size();
  for (const auto& [entity, histories] : entities_) {
    if (!changed.contains(entity)) records += histories.size();
  }
  return records;
}

std::map<MixedReceiver::Key, Values> MixedReceiver::records() const {
  std::map<Key, Values> records;
  for (const auto& [entity, histories] : entities_) {
    for (const auto& [wire_index, history] : histories)
      records[{entity, wire_index}] = history.back().values;  // RCV-5, MIX-2
  }
  return records;
}

}  // namespace posewire
