#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

// Valid connections with a longer history, or more entities, than a fuzzer would build up itself.
std::vector<Request> deep_requests();

}  // namespace posewire::suite
