#pragma once

#include <cstdint>

#include "properties/property.hpp"
#include "score/scorer.hpp"

namespace posewire::suite {

// Runs a property on inputs drawn from the seed, and shrinks the first failure of each rule.
void run_property(const Property& property, std::uint64_t seed, std::uint64_t cases,
                  Subject& subject, Scorer& scorer);

}  // namespace posewire::suite
