#include "harness/supervisor.hpp"

#include <csignal>
#include <cstdlib>

#include "harness/journal.hpp"
#include "harness/minimise.hpp"
#include "platform/fork.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr int kLeaked = 23;
constexpr std::array kTexts = {&FuzzFinding::rule, &FuzzFinding::explanation,
                               &FuzzFinding::requests, &FuzzFinding::trial, &FuzzFinding::input};

bool is_silent_copy = false;

std::optional<FuzzFinding> handed_over() {
  FuzzFinding finding;
  for (std::size_t i = 0; i < kTexts.size(); ++i) finding.*kTexts[i] = journal->finding[i].text();
  hand_over(std::nullopt);
  return finding.explanation.empty() ? std::nullopt : std::optional(finding);
}

FuzzFinding crash_in_journal(bool leaked) {
  const Rule rule = "PRO-1";
  const std::string requests = journal->requests.text();
  return {std::string(kCrash),
          fmt::format("FAIL {} ({})  {}  {}\n  {}\n  the codec {}; the report above says where\n",
                      rule.id(), name_of(rule.level()), rule.sentence(), rule.link(),
                      journal->where.text(), leaked ? "leaked memory" : "crashed or hung"),
          requests.substr(requests.rfind('\n', requests.size() - 2) + 1)};
}

// The leak check is slow, so it is made only if the input does not crash.
void report_crash(const Differential& differential, const Arguments& arguments,
                  LeakCheck has_leaked) {
  const std::string input = journal->last_inputs().back();
  const Attempt attempt = [&] { return differential.run(input); };
  std::optional<FuzzFinding> crash = in_a_copy(nullptr)(kSecondsForAnInput, attempt);
  const Afresh afresh = in_a_copy(crash ? nullptr : has_leaked);
  if (!crash) crash = afresh(kSecondsForAnInput, attempt).value_or(crash_in_journal(false));
  crash->input = input;
  report_finding(*crash, differential, afresh, arguments);
}

}  // namespace

void hand_over(const std::optional<FuzzFinding>& finding) {
  for (std::size_t i = 0; i < kTexts.size(); ++i)
    journal->finding[i].set(finding ? (*finding).*kTexts[i] : "");
}

Afresh in_a_copy(LeakCheck has_leaked, bool shows_report) {
  return [=](unsigned seconds, const Attempt& attempt) {
    const auto work = [&] {
      start_noting_requests();
      const std::optional<FuzzFinding> finding = attempt();
      hand_over(finding);
      std::_Exit(!finding && has_leaked != nullptr && has_leaked() != 0 ? kLeaked : 0);
    };
    const int status = try_in_a_copy(seconds, [&] { is_silent_copy = true, work(); }).status;
    if (status == 0) return handed_over();
    const FuzzFinding crash = crash_in_journal(status == kLeaked);
    if (shows_report && status != 128 + SIGALRM && !continue_under_watch()) work();
    return std::optional(crash);
  };
}

void supervise(const Differential& differential, const Arguments& arguments, LeakCheck has_leaked) {
  hand_over(std::nullopt);
  const std::optional<Ending> ending = continue_under_watch();
  if (!ending) return;
  if (ending->interrupted || ending->status == 0 || ending->status == 2) std::_Exit(ending->status);
  const bool has_found = journal->runs > 0;
  if (const std::optional<FuzzFinding> finding = handed_over()) {
    report_finding(*finding, differential, in_a_copy(nullptr), arguments);
  } else if (has_found && !own_flag(arguments, "as-is")) {
    report_crash(differential, arguments, has_leaked);
  }
  std::_Exit(exit_status(ending->status, has_found, arguments));
}

}  // namespace posewire::suite

// The sanitisers call these before they write a report, which is slow and of no use in an attempt.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __asan_on_error() {
  if (posewire::suite::is_silent_copy) std::_Exit(1);
}
extern "C" void __ubsan_on_report() { __asan_on_error(); }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
