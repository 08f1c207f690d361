#include "harness/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "judges/describe.hpp"
#include "platform/fork.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

constexpr unsigned kSecondsForAnAttempt = 2;

struct SharedText {
  std::size_t size;
  std::array<char, std::size_t{1} << 20> data;

  template <class Range>
  void set(const Range& content) {
    size = content.size() <= data.size() ? content.size() : 0;
    std::copy_n(content.begin(), size, data.begin());
  }
  std::string text() const { return {data.data(), size}; }
};

struct Shared {
  bool has_input;  // the last that the child ran, unless it has reported on it
  SharedText input;
  SharedText request;
  SharedText where;
};

Shared* shared = nullptr;
bool is_attempt = false;

std::optional<FuzzFinding> crash_of(const Attempt& attempt, FuzzInput input, int (*has_leaked)()) {
  shared->request.size = shared->where.size = 0;
  const Ending ending = try_in_a_copy(kSecondsForAnAttempt, [&] {
    is_attempt = true;
    attempt(input);
    if (has_leaked != nullptr && has_leaked() != 0) std::_Exit(1);
  });
  if (ending.status == 0) return std::nullopt;
  const Rule rule = "PRO-1";
  return FuzzFinding{
      {},
      fmt::format("FAIL {} ({})  {}  {}\n  {}\n  the codec {}; the report above says where\n",
                  rule.id(), name_of(rule.level()), rule.sentence(), rule.link(),
                  shared->where.text(),
                  has_leaked == nullptr ? "crashed or hung" : "leaked memory"),
      shared->request.text()};
}

// The leak check is slow, so it is made only if the input does not crash.
void report_crash(const Attempt& attempt, const Arguments& arguments, int (*has_leaked)()) {
  const std::string text = shared->input.text();
  const Bytes input(text.begin(), text.end());
  for (int (*check)() : {decltype(has_leaked)(), has_leaked}) {
    const Attempt in_a_child = [&](FuzzInput each) { return crash_of(attempt, each, check); };
    if (const std::optional<FuzzFinding> crash = in_a_child(input))
      return report_finding(*crash, input, in_a_child, arguments);
  }
}

}  // namespace

void supervise(const Attempt& attempt, const Arguments& arguments, int (*has_leaked)()) {
  shared = static_cast<Shared*>(map_shared(sizeof(Shared)));
  const std::optional<Ending> ending = continue_under_watch();
  if (!ending) return;
  if (ending->status != 0 && !ending->interrupted && shared->has_input &&
      !own_flag(arguments, "as-is"))
    report_crash(attempt, arguments, has_leaked);
  std::_Exit(ending->status);
}

void note_running(FuzzInput input) {
  if (shared == nullptr || is_attempt) return;
  shared->has_input = true;
  shared->input.set(input);
}

void note_reported() {
  if (shared != nullptr) shared->has_input = false;
}

void note_request(const Request& request) {
  if (!is_attempt) return;
  shared->request.set(request_json(request, 1) + '\n');
  shared->where.set(describe(request));
}

}  // namespace posewire::suite

// The sanitisers call these before they write a report, which is slow and of no use in an attempt.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __asan_on_error() {
  if (posewire::suite::is_attempt) std::_Exit(1);
}
extern "C" void __ubsan_on_report() { __asan_on_error(); }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
