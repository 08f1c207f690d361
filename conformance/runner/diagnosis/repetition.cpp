#include "diagnosis/repetition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"

namespace posewire::suite {

Repetition repetition_of(const Request& request,
                         const std::function<bool(const JudgedExchange&)>& is_wrong,
                         std::vector<Request> earlier, Inquiry& inquiry) {
  constexpr std::size_t kBytesOfRepeats = std::size_t{1} << 20;
  const auto repeats = [&](std::size_t most) {
    const std::size_t times =
        std::clamp<std::size_t>(kBytesOfRepeats / (1 + size_of(request)), 2, most);
    std::vector<bool> wrong;
    for (const Inquiry::Answer& each : inquiry.ask_afresh(std::vector(times, request))) {
      if (each) wrong.push_back(is_wrong(*each));
    }
    return wrong;
  };
  const auto fails_after = [&](std::vector<Request> requests, int times) {
    requests.push_back(request);
    for (int i = 0; i < times; ++i) {
      const Inquiry::Answer last = inquiry.ask_afresh(requests).back();
      if (!last || !is_wrong(*last)) return false;
    }
    return true;
  };

  inquiry.allow_breakages(3);
  std::vector<bool> wrong = repeats(16);
  if (std::count(wrong.begin(), wrong.end(), false) == 0) return {};
  inquiry.allow_breakages(30);
  wrong = repeats(500);
  int turns = 0;
  for (std::size_t i = 1; i < wrong.size(); ++i) turns += wrong[i] != wrong[i - 1] ? 1 : 0;
  const auto times_wrong = std::count(wrong.begin(), wrong.end(), true);
  if (turns > 1) {
    return {
        Repeats::sometimes,
        fmt::format(
            "the codec is flaky: asked this {} times in a row, it was wrong {} times, off and on",
            wrong.size(), times_wrong)};
  }
  if (times_wrong > 0 && fails_after({}, 3)) return {};
  if (times_wrong > 0)
    earlier.assign(std::find(wrong.begin(), wrong.end(), true) - wrong.begin(), request);
  if (earlier.empty() || !fails_after(earlier, 3)) {
    return {Repeats::not_again,
            "it could not be made to fail again, alone or after the requests just before it: the "
            "codec is "
            "flaky, or remembers something from further back"};
  }
  int restarts = 16;
  ListShrinker{.size = [&] { return earlier.size(); },
               .drop =
                   [&](std::size_t first, std::size_t count) {
                     std::vector<Request> fewer = earlier;
                     erase_run(fewer, first, count);
                     --restarts;
                     return !fewer.empty() && fails_after(fewer, 1) && (earlier = fewer, true);
                   },
               .may_go_on = [&] { return restarts > 0; }}
      .run();
  return {Repeats::after_earlier_requests, {}, earlier};
}

}  // namespace posewire::suite
