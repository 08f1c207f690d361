#pragma once

#include "harness/differential.hpp"

namespace posewire::suite {

inline constexpr unsigned kSecondsForAnInput = 2;

// For an adapter. A codec in this process keeps its static variables.
Afresh by_restarting(Subject& subject);

// Shrinks the input, or else the earlier requests that it needs, while it fails in the same way.
// Then explains the finding on standard error, and saves it in files that start with libFuzzer's
// -artifact_prefix. With --as-is it only explains.
void report_finding(FuzzFinding finding, const Differential& differential, const Afresh& afresh,
                    const Arguments& arguments);

}  // namespace posewire::suite
