#pragma once

#include "protocol/message.hpp"
#include "support/random.hpp"

namespace posewire::suite {

// A request that differs from this one in a thing or two. It may not be lawful.
Request varied(const Request& request, Random& random);

}  // namespace posewire::suite
