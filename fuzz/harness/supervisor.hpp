// A codec that crashes takes the fuzzer with it, before the input can be minimised. So the fuzzer
// runs in a child process, and its parent does that afterwards.
#pragma once

#include "harness/minimise.hpp"

namespace posewire::suite {

// Returns only in the child. `attempt` runs an input in this process.
void supervise(const Attempt& attempt, const std::vector<std::string>& arguments,
               std::string_view adapter_command);

// The child says which input it is running, if any.
void note_running(std::optional<FuzzInput> input);
// Called before each request, so that the parent can learn which one a crash was in.
void note_request(const Request& request);

}  // namespace posewire::suite
