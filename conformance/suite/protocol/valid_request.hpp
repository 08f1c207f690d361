#pragma once

#include "protocol/message.hpp"

namespace posewire::suite {

// The most steps in a `send`, or snapshots in a `receive`.
inline constexpr std::size_t kMaxScriptSteps = 4096;

// Throws InputError if the request is one that the protocol promises never to send.
void require_valid(const Request& request);

}  // namespace posewire::suite
