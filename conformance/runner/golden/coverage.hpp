// What a folder of vector files covers.
#pragma once

#include <deque>
#include <string>

#include "vectors/vector_set.hpp"

namespace posewire::suite {

// The requests, rules and shapes of the files' cases. Throws InputError.
std::deque<VectorCase> read_vector_cases(const std::string& folder);

struct Coverage {
  std::string markdown;
  std::vector<std::string> empty_cells;
};

Coverage coverage_of(const std::deque<VectorCase>& cases);

}  // namespace posewire::suite
