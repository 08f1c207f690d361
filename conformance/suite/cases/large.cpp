#include "cases/large.hpp"

#include <algorithm>

#include "cases/sender_script.hpp"
#include "cases/snapshot_writer.hpp"
#include "posewire/sender.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// Gives each entity a record of every type whose lanes are known. The first tick is 1.
class LargeScript {
 public:
  explicit LargeScript(const TypeLanes& types) : types_(types) {}

  Tick next_snapshot() {
    bits_ = 0;
    return snapshots_.emplace_back(MixedSnapshot{static_cast<Tick>(snapshots_.size() + 1)}).tick;
  }
  bool has_room() const { return bits_ < 8 * kLargestSnapshotBytes; }

  void remove(Entity entity) { snapshots_.back().removals.push_back(entity); }
  LargeScript& whole(Entity entity) {
    for (Word index = 0; index < types_.size(); ++index) {
      if (types_[index].empty()) continue;
      Values values(types_[index].size());
      values[0] = kSlots;
      values[values.size() > 1 ? 1 : 0] = entity % 1000;
      snapshots_.back().entries.push_back({entity, index, std::nullopt, values});
      bits_ += 3 + varint_bits(entity) + varint_bits(index) + values_bits(types_[index]);
    }
    return *this;
  }
  // Against the record that was captured so many ticks ago.
  LargeScript& delta(Entity entity, Word ago) {
    const std::optional<Word> age = ago > kMaxDistance ? std::optional(ago - 1) : std::nullopt;
    for (Word index = 0; index < types_.size(); ++index) {
      if (types_[index].empty()) continue;
      BaselineChanges delta{age ? 1 : ago, Changes(types_[index].size())};
      delta.changes[snapshots_.size() % delta.changes.size()] = Change{snapshots_.back().tick};
      snapshots_.back().entries.push_back({entity, index, age, delta});
    }
    return *this;
  }

  std::vector<Bytes> snapshots() const {
    std::vector<Bytes> all;
    all.reserve(snapshots_.size());
    for (const MixedSnapshot& each : snapshots_) all.push_back(snapshot_bytes(types_, each));
    return all;
  }

 private:
  const TypeLanes& types_;
  std::vector<MixedSnapshot> snapshots_;
  std::size_t bits_ = 0;
};

Pose pose_of(Entity entity) { return {static_cast<std::uint8_t>(entity % 10), {entity / 10 % 4}}; }

// How many new entities a snapshot holds, each beside one removal or none.
Entity newcomers_that_fit(const Widths& widths, std::size_t budget_bits, int bits_beside) {
  const std::size_t entry = 3 + 16 + 8 + record_bits(table_of(widths)) + bits_beside;
  return static_cast<Entity>(std::max<std::size_t>((budget_bits - kEmptySnapshotBits) / entry, 1));
}

}  // namespace

std::vector<Bytes> crowd_snapshots(const TypeLanes& types) {
  LargeScript script(types);
  for (Entity next = kMostLiveEntities; next > 0;) {
    for (script.next_snapshot(); next > 0 && script.has_room(); --next) script.whole(next);
  }
  // All but three go, and those are still known, with their histories.
  const Tick since_first = script.next_snapshot() - 1;
  for (Entity entity = 2; entity < kMostLiveEntities - 1; ++entity) script.remove(entity);
  script.delta(1, 1)
      .delta(kMostLiveEntities - 1, since_first)
      .delta(kMostLiveEntities, since_first);
  return script.snapshots();
}

std::vector<Bytes> churn_snapshots(const TypeLanes& types) {
  constexpr Entity kWave = 100;
  LargeScript script(types);
  script.next_snapshot();
  script.whole(1);
  for (Entity first = 2; first <= kMostEntitiesSeen; first += kWave) {
    script.next_snapshot();
    for (Entity i = 0; i < kWave && first > kWave; ++i) script.remove(first - kWave + i);
    for (Entity i = 0; i < kWave; ++i) script.whole(first + i);
  }
  return script.delta(1, script.next_snapshot() - 1).snapshots();
}

// One entity always moves, and the other rests from the first snapshot to the last.
std::vector<Bytes> long_history_snapshots(const TypeLanes& types) {
  LargeScript script(types);
  script.next_snapshot();
  script.whole(1).whole(2);
  for (Word step = 1; step < kMostSteps; ++step) {
    script.next_snapshot();
    script.delta(1, std::min(step, 1 + step % kMaxDistance));
  }
  return script.delta(2, kMostSteps - 1).snapshots();
}

op::Receive receive_among_types(Word other_types) {
  return {{},
          names_before({}, other_types),
          {SnapshotWriter({{}, other_types}, 1).whole(1, {kSlots, 1}).bytes()}};
}

// The world grows by a snapshot's worth a step, so each of those entities must be sent. Then it
// leaps to its largest, with the newcomers first, and shrinks to the last two of those.
op::Send send_crowd(const Widths& widths, std::size_t budget_bits) {
  const Entity wave = newcomers_that_fit(widths, budget_bits, 0);
  Script script(widths);
  std::vector<EntityPose>& world = script.world;
  for (std::size_t poses = 0; poses < kMostPosesOfASend && world.size() < kMostEntitiesDelivered;
       poses += world.size()) {
    for (Entity i = 0; i < wave && world.size() < kMostEntitiesDelivered; ++i) {
      const Entity entity = kMostLiveEntities + static_cast<Entity>(world.size());
      world.push_back({entity, pose_of(entity)});
    }
    script.prompt();
  }
  std::vector<EntityPose> newcomers;
  for (Entity entity = 1; newcomers.size() + world.size() < kMostLiveEntities; ++entity)
    newcomers.push_back({entity, pose_of(entity)});
  world.insert(world.begin(), newcomers.begin(), newcomers.end());
  script.prompt().world = {newcomers.end() - 2, newcomers.end()};
  return script.prompt(30).take();
}

// Two entities stay, and the rest live for one step. Everything always fits.
op::Send send_churn(const Widths& widths, std::size_t budget_bits) {
  const Entity wave = std::max(newcomers_that_fit(widths, budget_bits, 8 + 25), Entity{3}) - 2;
  Script script(widths);
  script.world = {{1, pose_of(1)}, {2, pose_of(2)}};
  for (Entity next = 3; next <= kMostEntitiesSeen && script.last_tick() < kMostSteps;) {
    script.keep(2).world[0].pose.count = static_cast<std::uint8_t>(script.last_tick() % 10);
    for (Entity i = 0; i < wave; ++i, ++next) script.world.push_back({next, pose_of(next)});
    script.prompt();
  }
  script.keep(2).world[1].pose.count = 9;
  return script.prompt(2).take();
}

// One entity always moves; one rests for 1,100 steps; and for the last 1,000 nothing is
// acknowledged, while the second rests again and the third has gone.
// Where not all three fit, the one that rests is alone.
op::Send send_long_history(const Widths& widths, std::size_t budget_bits) {
  Script script(widths);
  script.world = {{2, pose_of(2)}, {1, pose_of(1)}, {3, pose_of(3)}};
  const bool all_fit = newcomers_that_fit(widths, budget_bits, 3) >= 3;
  if (!all_fit) script.keep(1);
  for (Word step = 0; step < kMostSteps - 25; ++step) {
    if (all_fit) script.world[1].pose.packed[0] = step << 8;
    if (step == 1100 || step == 1110) ++script.world[0].pose.count;
    if (step == 1120 && all_fit) script.keep(2);
    step <= 1105 ? script.prompt() : script.step();
  }
  return script.prompt(25).take();
}

// A few entities more than a snapshot holds. SND-11 gives a sender as many steps as there are
// entities, so the script grows with their square; past kMostPosesOfASend it is left out.
std::optional<op::Send> send_overflow(const Widths& widths, std::size_t budget_bits) {
  const Entity entities = newcomers_that_fit(widths, budget_bits, -8) + 2;
  if (std::size_t{entities} * entities > kMostPosesOfASend) return std::nullopt;
  Script script(widths);
  for (Entity i = 0; i < entities; ++i) script.world.push_back({1 + i, {1}});
  return script.prompt(static_cast<int>(std::max<Entity>(entities, 20)) + 2).take();
}

op::Send send_among_types(Word other_types) {
  return Script({}, names_before({}, other_types)).add(1).prompt().take();
}

op::Apply large_rig() {
  Random random("large rig");
  op::Apply request{
      std::vector<QuaternionBits>(kMostJoints, {0, 0, 0, 0x3F800000}), {}, distinct_pose(random)};
  for (int size = 256; size < kMostJoints; size *= 2)
    request.selection.insert(request.selection.end(), {size - 1, size, size + 1});
  request.selection.insert(request.selection.end(), {1, kMostJoints - 1, kMostJoints});
  for (const int joint : request.selection) {
    if (joint < kMostJoints) request.rig[joint] = random_rotation(random);
  }
  return request;
}

}  // namespace posewire::suite
