#pragma once

#include <vector>

#include "results/results.hpp"

namespace posewire::suite {

// Throws InputError for shards that are not one whole run.
Results merge_shards(std::vector<Results> shards);

}  // namespace posewire::suite
