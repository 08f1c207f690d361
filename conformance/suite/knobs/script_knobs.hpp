// What the walks of a receiver's script share.
#pragma once

#include <fmt/format.h>

#include "cases/receiver_script.hpp"
#include "knobs/walker.hpp"

namespace posewire::suite {

inline std::string snapshot_place(std::size_t step) { return fmt::format("snapshot {}", step + 1); }

inline void for_each_entry(ReceiverScript& script, const std::function<void(MixedEntry&)>& visit) {
  for (MixedSnapshot* each : script.snapshots()) {
    for (MixedEntry& entry : each->entries) visit(entry);
  }
}

// Its types: how many there are, their lanes and their names.
void walk_registry(KnobWalker& walker, ReceiverScript& script);
// For snapshots that any other change would respell: the knobs are the fields as they lie.
void walk_as_spelt(KnobWalker& walker, ReceiverScript& script);

}  // namespace posewire::suite
