// A codec that crashes takes the fuzzer with it, and one that has run may remember things. So the
// fuzzer runs in a child process. Its parent never calls the codec, and repeats findings in copies.
#pragma once

#include "harness/differential.hpp"

namespace posewire::suite {

// LeakSanitizer's check, or null.
using LeakCheck = int (*)();

// A crash, a hang or a leak is a finding too. With `shows_report`, a sanitiser gets to print its.
Afresh in_a_copy(LeakCheck has_leaked, bool shows_report = false);

// Returns only in the child.
void supervise(const Differential& differential, const Arguments& arguments, LeakCheck has_leaked);
// Leaves a finding for the parent to report.
void hand_over(const std::optional<FuzzFinding>& finding);

}  // namespace posewire::suite
