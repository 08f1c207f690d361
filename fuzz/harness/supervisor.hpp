// A codec that crashes takes the fuzzer with it, before the input can be minimised. So the fuzzer
// runs in a child process, and its parent does that afterwards.
#pragma once

#include "harness/minimise.hpp"

namespace posewire::suite {

// Returns only in the child. `attempt` runs an input in this process. `has_leaked` is
// LeakSanitizer's check, if there is one.
void supervise(const Attempt& attempt, const Arguments& arguments, int (*has_leaked)());

// The child says which input it is about to run, and when it has reported a finding itself.
void note_running(FuzzInput input);
void note_reported();
// Called before each request, so that the parent can learn which one a crash was in.
void note_request(const Request& request);

}  // namespace posewire::suite
