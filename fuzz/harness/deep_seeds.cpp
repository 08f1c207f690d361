#include "harness/deep_seeds.hpp"

#include "cases/samples.hpp"
#include "cases/snapshot_writer.hpp"

namespace posewire::suite {
namespace {

// Each entity arrives whole, the first changes every tick, and at the end every seventh other goes.
// The narrowest table keeps this within libFuzzer's usual 4,096 bytes.
op::Receive connection_of(Entity entities, Tick ticks) {
  op::Receive request{Widths(kSlots, Table::MinBits), {}, {}};
  const Replicator replicator = replicator_of(request.widths, request.names);
  Random random("deep seeds");
  SnapshotWriter first(replicator, 1);
  for (Entity entity = 1; entity <= entities; ++entity)
    first.whole(entity, to_record(replicator.table, distinct_pose(random)));
  request.snapshots.push_back(first.bytes());
  for (Tick tick = 2; tick <= ticks; ++tick) {
    Delta delta;
    delta[1 + tick % kSlots] = tick;
    SnapshotWriter next(replicator, tick);
    for (Entity gone = 2; tick == ticks && gone <= entities; gone += 7) next.remove(gone);
    request.snapshots.push_back(next.delta(1, 1, delta).bytes());
  }
  return request;
}

}  // namespace

std::vector<Request> deep_requests() { return {connection_of(1, 80), connection_of(72, 3)}; }

}  // namespace posewire::suite
