#pragma once

#include <cstdint>

#include "cases/asking.hpp"
#include "properties/property.hpp"
#include "score/scorer.hpp"

namespace posewire::suite {

// Asks each, judges its reply, and adds it to the score.
void run_requests(const std::vector<NamedRequest>& cases, Subject& subject, Scorer& scorer);

// Runs a property on inputs drawn from the seed. The first trial that breaks a promise is shrunk.
void run_properties(const std::vector<const Property*>& properties, std::uint64_t seed,
                    std::uint64_t cases, Subject& subject, Scorer& scorer);

}  // namespace posewire::suite
