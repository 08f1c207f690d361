#pragma once

#include <functional>

#include "harness/differential.hpp"

namespace posewire::suite {

using Attempt = std::function<std::optional<FuzzFinding>(FuzzInput)>;

// Shrinks the input while it fails in the same way. Then explains the finding on standard error,
// and saves its requests in a file that starts with libFuzzer's -artifact_prefix.
void report_finding(FuzzFinding finding, FuzzInput input, const Attempt& attempt,
                    const std::vector<std::string>& arguments, std::string_view adapter_command);

}  // namespace posewire::suite
