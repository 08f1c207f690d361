// A snapshot of several types, field by field: for `explain --registry` and `trace --packet`.
#pragma once

#include "inspect/explain.hpp"
#include "trace/game_types.hpp"
#include "trace/snapshot_parser.hpp"

namespace posewire::suite {

struct SnapshotContext {
  const ParsedSnapshot* followed = nullptr;  // with its deltas rebuilt
  bool lanes_are_trusted = true;
};

// Rotations and positions are shown only if nothing speaks against the registry.
Explained explain_snapshot(const GameTypes& types, const Bytes& bytes,
                           const SnapshotContext& context = {});

}  // namespace posewire::suite
