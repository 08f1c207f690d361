#include "cases/large.hpp"

#include <algorithm>

#include "cases/sender_script.hpp"
#include "cases/snapshot_writer.hpp"
#include "posewire/sender.hpp"

namespace posewire::suite {
namespace {

// 64 kB, which is under the most that the engine's fragments can carry.
constexpr Entity kEntitiesInASnapshot = 625;

Record record_of(Entity entity) { return {kSlots, entity % 1000}; }
Pose pose_of(Entity entity) { return {static_cast<std::uint8_t>(entity % 10), {entity / 10 % 4}}; }

// How many new entities a snapshot holds at the narrowest table, each beside one removal or none.
Entity newcomers_that_fit(std::size_t budget_bits, int bits_beside) {
  const std::size_t entry = 3 + 16 + 8 + record_bits(table_of(narrowest())) + bits_beside;
  return static_cast<Entity>(std::max<std::size_t>((budget_bits - kEmptySnapshotBits) / entry, 1));
}

}  // namespace

op::Receive receive_crowd() {
  op::Receive request;
  Tick tick = 0;
  for (Entity next = kMostLiveEntities; next > 0;) {
    SnapshotWriter snapshot({}, ++tick);
    for (Entity i = 0; i < kEntitiesInASnapshot && next > 0; ++i, --next)
      snapshot.whole(next, record_of(next));
    request.snapshots.push_back(snapshot.bytes());
  }
  // All but three go, and those are still known, with their histories.
  SnapshotWriter last({}, ++tick);
  for (Entity entity = 2; entity < kMostLiveEntities - 1; ++entity) last.remove(entity);
  last.delta(1, 1, {7})
      .delta(kMostLiveEntities - 1, tick - 1, {8})
      .delta(kMostLiveEntities, tick - 1, {9});
  request.snapshots.push_back(last.bytes());
  return request;
}

op::Receive receive_churn() {
  constexpr Entity kWave = 100;
  op::Receive request{{}, {}, {SnapshotWriter({}, 0).whole(1, record_of(1)).bytes()}};
  for (Entity first = 2; first <= kMostEntitiesSeen; first += kWave) {
    SnapshotWriter snapshot({}, static_cast<Tick>(request.snapshots.size()));
    for (Entity i = 0; i < kWave && first > kWave; ++i) snapshot.remove(first - kWave + i);
    for (Entity i = 0; i < kWave; ++i) snapshot.whole(first + i, record_of(first + i));
    request.snapshots.push_back(snapshot.bytes());
  }
  const auto tick = static_cast<Tick>(request.snapshots.size());
  request.snapshots.push_back(SnapshotWriter({}, tick).delta(1, 1, {7}, tick - 1).bytes());
  return request;
}

// One entity always moves, and the other rests from the first snapshot to the last.
op::Receive receive_long_history() {
  op::Receive request{
      {}, {}, {SnapshotWriter({}, 0).whole(1, record_of(1)).whole(2, record_of(2)).bytes()}};
  for (Tick tick = 1; tick < kMostSteps; ++tick) {
    SnapshotWriter snapshot({}, tick);
    snapshot.delta(1, std::min(tick, 1 + tick % kMaxDistance), {std::nullopt, tick});
    if (tick == kMostSteps - 1) snapshot.delta(2, 1, {7}, tick - 1);
    request.snapshots.push_back(snapshot.bytes());
  }
  return request;
}

op::Receive receive_among_types(Word other_types) {
  return {{},
          names_before({}, other_types),
          {SnapshotWriter({{}, other_types}, 1).whole(1, record_of(1)).bytes()}};
}

// The world grows by a snapshot's worth a step, so each of those entities must be sent. Then it
// leaps to its largest, with the newcomers first, and shrinks to the last two of those.
op::Send send_crowd(std::size_t budget_bits) {
  constexpr std::size_t kMostPoses = 50'000;
  const Entity wave = newcomers_that_fit(budget_bits, 0);
  Script script(narrowest());
  std::vector<EntityPose>& world = script.world;
  for (std::size_t poses = 0; poses < kMostPoses && world.size() < kMostEntitiesDelivered;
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
op::Send send_churn(std::size_t budget_bits) {
  const Entity wave = std::max(newcomers_that_fit(budget_bits, 8 + 25), Entity{3}) - 2;
  Script script(narrowest());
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
op::Send send_long_history() {
  Script script({});
  script.world = {{1, pose_of(1)}, {2, pose_of(2)}, {3, pose_of(3)}};
  for (Word step = 0; step < kMostSteps - 25; ++step) {
    script.world[0].pose.packed[0] = step;
    if (step == 1100 || step == 1110) ++script.world[1].pose.count;
    if (step == 1120) script.keep(2);
    step <= 1105 ? script.prompt() : script.step();
  }
  return script.prompt(25).take();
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
