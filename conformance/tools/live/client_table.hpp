// Finds the table that a client really reads poses with.
//
// After a whole pose comes a delta that flags one slot, has zeros for its lane, and ends on the
// last bit of the snapshot. A client whose lane is wider runs off the end, and refuses it. So a
// slot's width is the least at which the client applies it.
#pragma once

#include "live/snapshot_feed.hpp"

namespace posewire::suite {

struct ClientPoses {
  std::optional<Word> wire_index;  // nothing if no type near the registry's has 25 lanes
  std::optional<Table> table;      // nothing if some slot has no width from 4 to 10
};

// Another table gives the type another id, and so perhaps another wire index. `whole` has the
// registry's index.
ClientPoses find_poses(SnapshotFeed& feed, Probe whole, std::size_t types, const Table& expected);

}  // namespace posewire::suite
