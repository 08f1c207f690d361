#include "cases/receiver_script.hpp"

#include "cases/arrival_log.hpp"
#include "cases/shrink.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

std::optional<ReceiverScript> ReceiverScript::of(const Request& request) {
  const auto* poses = request.as<op::Receive>();
  if (poses == nullptr && request.op() != Op("mixed_receive")) return std::nullopt;
  op::MixedReceive mixed = poses != nullptr ? as_mixed(*poses) : *request.as<op::MixedReceive>();
  ReceiverScript script{std::nullopt, std::move(mixed.types), {}, mixed.feed_on};
  if (poses != nullptr) script.poses_alone = poses->widths;

  const TypeLanes lanes = lanes_by_index(script.types);
  std::vector<Word> places(lanes.size());
  Word place = 0;
  for (const Word index : wire_indices(script.types)) places[index] = place++;
  for (Bytes& bytes : mixed.snapshots) {
    Step& step = script.steps.emplace_back(Step{std::nullopt, std::move(bytes)});
    BitReader reader(step.as_spelt);
    Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, lanes);
    if (!snapshot) continue;
    step.shortest = snapshot_bytes(lanes, *snapshot);
    step.snapshot = *std::move(snapshot);
    for (MixedEntry& entry : step.snapshot->entries) entry.wire_index = places[entry.wire_index];
  }
  return script;
}

Request ReceiverScript::request() const {
  const TypeLanes lanes = lanes_by_index(types);
  const std::vector<Word> indices = wire_indices(types);
  std::vector<Bytes> snapshots;
  for (const Step& step : steps) {
    Bytes& bytes = snapshots.emplace_back(step.as_spelt);
    // With two types of one id it is no lawful request, whatever its snapshots are.
    if (!step.snapshot || lanes.size() < types.size()) continue;
    MixedSnapshot snapshot = *step.snapshot;
    for (MixedEntry& entry : snapshot.entries) entry.wire_index = indices[entry.wire_index];
    if (Bytes fresh = snapshot_bytes(lanes, snapshot); fresh != step.shortest)
      bytes = std::move(fresh);
  }
  if (!poses_alone) return op::MixedReceive{types, std::move(snapshots), feed_on};
  op::Receive poses{*poses_alone, {}, std::move(snapshots), feed_on};
  for (const MixedType& type : std::span(types).subspan(1)) poses.names.push_back(type.name);
  return poses;
}

std::vector<MixedSnapshot*> ReceiverScript::snapshots() {
  std::vector<MixedSnapshot*> parsed;
  for (Step& step : steps) {
    if (step.snapshot) parsed.push_back(&*step.snapshot);
  }
  return parsed;
}

void ReceiverScript::drop_types(std::size_t first, std::size_t count) {
  erase_run(types, first, count);
  for (MixedSnapshot* snapshot : snapshots()) {
    std::erase_if(snapshot->entries,
                  [&](const MixedEntry& entry) { return entry.wire_index - first < count; });
    for (MixedEntry& entry : snapshot->entries)
      entry.wire_index -= entry.wire_index >= first ? static_cast<Word>(count) : 0;
  }
}

void ReceiverScript::make_earlier_records_whole() {
  ArrivalLog log;
  std::optional<Tick> last_applied;
  for (MixedSnapshot* snapshot : snapshots()) {
    if (steps.back().snapshot && snapshot == &*steps.back().snapshot) break;
    if (last_applied && !is_after(snapshot->tick, *last_applied)) continue;
    last_applied = snapshot->tick;
    for (const Entity entity : snapshot->removals) log.remove(entity);
    for (MixedEntry& entry : snapshot->entries) {
      if (const Arrival* arrival = log.add(types[entry.wire_index].lanes, snapshot->tick, entry))
        entry.body = arrival->values;
    }
  }
}

}  // namespace posewire::suite
