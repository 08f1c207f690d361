#pragma once

#include <string>

#include "results/results.hpp"

namespace posewire::suite {

// HTML, highest bit first.
std::string bits_of(Word value, int bits, Word marked);

// HTML: the failing request beside the nearest that passes, with the bits that differ marked. Empty
// if none passes.
std::string side_by_side(const Failure& failure);

}  // namespace posewire::suite
