#include "harness/minimise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "cases/shrink.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// libFuzzer counts this time against its -timeout.
std::chrono::duration<double> time_to_minimise(const Arguments& arguments) {
  constexpr double kMostSeconds = 10;
  const double timeout = parse_real(libfuzzer_flag(arguments, "timeout").value_or("")).value_or(0);
  return std::chrono::duration<double>(timeout > 0 ? std::min(timeout / 2, kMostSeconds)
                                                   : kMostSeconds);
}

void minimise(FuzzFinding& finding, Bytes& input, const Attempt& attempt,
              std::chrono::duration<double> allowed) {
  const auto deadline = std::chrono::steady_clock::now() + allowed;
  const auto try_instead = [&](const Bytes& candidate) {
    if (candidate == input || std::chrono::steady_clock::now() > deadline) return false;
    std::optional<FuzzFinding> again = attempt(candidate);
    if (!again || again->rule != finding.rule || again->requests.size() > finding.requests.size())
      return false;
    finding = std::move(*again);
    input = candidate;
    return true;
  };
  // The first byte picks what the input means, so it stays. A run that cannot go may become zeros.
  ListShrinker{.size = [&] { return input.size() - 1; },
               .drop =
                   [&](std::size_t first, std::size_t count) {
                     Bytes shorter = input;
                     erase_run(shorter, 1 + first, count);
                     if (try_instead(shorter)) return true;
                     Bytes zeroed = input;
                     std::fill_n(&zeroed[1 + first], count, 0);
                     try_instead(zeroed);
                     return false;
                   }}
      .run();
}

// This very program, since only it has the sanitisers, with the flags that bear on one input.
std::string command_to_repeat(const Arguments& arguments, const std::string& input) {
  Arguments words = {arguments[0], "--as-is"};
  for (const std::string_view name : {"level", "role", "table", "registry", "target", "timeout"}) {
    if (const auto value = own_flag(arguments, name))
      words.push_back(fmt::format("--{}={}", name, *value));
  }
  for (const std::string_view name : {"timeout", "rss_limit_mb", "malloc_limit_mb"}) {
    if (const auto value = libfuzzer_flag(arguments, name))
      words.push_back(fmt::format("-{}={}", name, *value));
  }
  words.push_back(input.starts_with('-') ? "./" + input : input);
  words.insert(words.end(), std::find(arguments.begin(), arguments.end(), "--"), arguments.end());
  return shell_command(words);
}

void explain(const FuzzFinding& finding) {
  const std::vector<std::string_view> requests = split(finding.requests, "\n");
  fmt::print(stderr, "\n{}  request:  {}\n", finding.explanation,
             excerpt(requests.empty() ? "" : requests.back(), 600));
}

}  // namespace

void report_finding(FuzzFinding finding, FuzzInput input, const Attempt& attempt,
                    const Arguments& arguments) {
  if (own_flag(arguments, "as-is")) {
    explain(finding);
    // libFuzzer's -minimize_crash stops if this line changes.
    fmt::print(stderr, "DEDUP_TOKEN: {}\n\n", finding.rule);
    return;
  }
  Bytes least(input.begin(), input.end());
  minimise(finding, least, attempt, time_to_minimise(arguments));
  explain(finding);
  const std::string content(least.begin(), least.end());
  const std::string stem =
      fmt::format("{}finding-{}-{}", libfuzzer_flag(arguments, "artifact_prefix").value_or(""),
                  finding.rule.empty() ? "crash" : finding.rule,
                  file_digest(finding.requests + content).substr(0, 8));
  try {
    write_file(stem + ".jsonl", finding.requests);
    write_file(stem + ".input", content);
    fmt::print(stderr, "  saved:    {}\n  again:    {}\n\n", printable(stem + ".jsonl"),
               command_to_repeat(arguments, stem + ".input"));
  } catch (const InputError& error) {
    fmt::print(stderr, "  {}\n\n", error.what());
  }
}

}  // namespace posewire::suite
