// A small game on the engine's own types, with plausible contents. Its entities spawn, walk, rest,
// ride on each other and go, so its values are related as random ones never are.
#pragma once

#include "protocol/message.hpp"
#include "support/random.hpp"

namespace posewire::suite {

// One `mixed_receive` of its snapshots, and some of its records for the other operations.
std::vector<Request> game_requests(Random& random, const Table& table, int steps);

}  // namespace posewire::suite
