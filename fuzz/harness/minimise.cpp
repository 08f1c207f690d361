#include "harness/minimise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::chrono::seconds kTimeToMinimise{10};

FuzzFinding minimised(FuzzFinding finding, Bytes input, const Attempt& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeToMinimise;
  const auto try_instead = [&](const Bytes& candidate) {
    if (candidate == input || std::chrono::steady_clock::now() > deadline) return false;
    std::optional<FuzzFinding> again = attempt(candidate);
    if (!again || again->rule != finding.rule || again->requests.size() > finding.requests.size())
      return false;
    finding = std::move(*again);
    input = candidate;
    return true;
  };
  for (auto size = static_cast<std::ptrdiff_t>(std::bit_floor(input.size())); size > 0; size /= 2) {
    for (std::ptrdiff_t start = 1; start < std::ssize(input);) {
      const std::ptrdiff_t end = std::min(start + size, std::ssize(input));
      Bytes without = input;
      without.erase(without.begin() + start, without.begin() + end);
      if (try_instead(without)) continue;
      Bytes zeroed = input;
      std::fill(zeroed.begin() + start, zeroed.begin() + end, 0);
      try_instead(zeroed);
      start = end;
    }
  }
  return finding;
}

}  // namespace

void report_finding(FuzzFinding finding, FuzzInput input, const Attempt& attempt,
                    const std::vector<std::string>& arguments, std::string_view adapter_command) {
  constexpr std::string_view kPrefixFlag = "-artifact_prefix=";
  finding = minimised(std::move(finding), {input.begin(), input.end()}, attempt);
  std::string path;
  for (const std::string& argument : arguments) {
    if (argument.starts_with(kPrefixFlag)) path = argument.substr(kPrefixFlag.size());
  }
  path += fmt::format("finding-{}-{}.jsonl", finding.rule.empty() ? "crash" : finding.rule,
                      file_digest(finding.requests).substr(0, 8));

  const std::string_view last =
      split(finding.requests, "\n").empty() ? "" : split(finding.requests, "\n").back();
  fmt::print(stderr, "\n{}  request:  {}\n", finding.explanation, excerpt(last, 600));
  try {
    write_file(path, finding.requests);
    fmt::print(stderr, "  again:    {} < {}\n\n", adapter_command, shell_command({path}));
  } catch (const InputError& error) {
    fmt::print(stderr, "  {}\n\n", error.what());
  }
}

}  // namespace posewire::suite
