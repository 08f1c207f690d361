#pragma once

#include <functional>

#include "harness/differential.hpp"

namespace posewire::suite {

using Attempt = std::function<std::optional<FuzzFinding>(FuzzInput)>;

// Shrinks the input while it fails in the same way. Then explains the finding on standard error,
// and saves the input and its requests in files that start with libFuzzer's -artifact_prefix.
// With --as-is it only explains.
void report_finding(FuzzFinding finding, FuzzInput input, const Attempt& attempt,
                    const Arguments& arguments);

}  // namespace posewire::suite
