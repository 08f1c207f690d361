#pragma once

#include "trace/snapshot_parser.hpp"
#include "trace/traced.hpp"

namespace posewire::suite {

// Adds the jump from one pose to the next, if it is among the largest. `jump` says whose it is.
void note_jump(std::vector<Jump>& largest, Jump jump, const Table& table,
               std::span<const Word> before, std::span<const ParsedLane> now);

}  // namespace posewire::suite
