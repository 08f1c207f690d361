#pragma once

#include <functional>

#include "judges/judged_case.hpp"

namespace posewire::suite {

inline constexpr std::string_view kCrash = "crash";

struct FuzzFinding {
  std::string rule;         // or kCrash, if it took the fuzzer with it
  std::string explanation;  // for people
  std::string requests;     // JSON Lines
  std::string trial;        // for a broken promise, what its label says of the trial
  std::string input;
};

using Attempt = std::function<std::optional<FuzzFinding>()>;
// Makes an attempt on a codec that remembers nothing. After `seconds` it may be taken for a hang.
using Afresh = std::function<std::optional<FuzzFinding>(unsigned seconds, const Attempt&)>;

const Finding* first_fault(const JudgedCase& trial, Level level, const RuleSet& known);
FuzzFinding finding_of(Rule rule, const JudgedCase& trial);
// With its last request.
std::string explained(const FuzzFinding& finding);
std::string note_of_earlier(std::size_t earlier);

}  // namespace posewire::suite
