// Requests that are made by turning knobs: to the edges of their ranges, or to each other's values.
#pragma once

#include "knobs/knobs.hpp"
#include "support/random.hpp"

namespace posewire::suite {

// Two sizes are paired only as far as their product stays within this. Of lanes, widths, characters
// and bytes, 32 count as one.
inline constexpr std::int64_t kMostOfTwoSizes = 256;

// A small, ordinary request that has each of the operation's quantities.
std::vector<Request> specimens_of(Op op);

// Each quantity of the operation at each of its edges: alone, and beside each edge of each other.
// This gives one share of them, counting from 0.
std::vector<Request> edge_requests(Op op, std::size_t share, std::size_t shares);

// With a few knobs set from others: equal, one away, or with the other sign. It is lawful.
Request with_related_values(const Request& request, Random& random);

}  // namespace posewire::suite
