#include <fmt/format.h>

#include "judges/chapters.hpp"

namespace posewire::suite {
namespace {

Message compare_lists(const Request& request, std::string_view what,
                      const std::vector<int>& expected, const std::vector<int>& got) {
  Message message{describe(request)};
  if (expected.size() != got.size()) {
    message.lines.push_back(
        difference(fmt::format("number of {}s", what), expected.size(), got.size()));
  }
  const int first_lane = kLanes - static_cast<int>(expected.size());
  for (std::size_t i = 0; i < expected.size() && i < got.size(); ++i) {
    if (expected[i] == got[i]) continue;
    message.lines.push_back(
        difference(fmt::format("{} of {}", what, lane_name(first_lane + static_cast<int>(i))),
                   std::to_string(expected[i]), std::to_string(got[i])));
  }
  trim_lines(message);
  return message;
}

Rule rule_for_widths(const op::Table& spelling, const Widths& got) {
  if (spelling.uniform) return "TAB-5";
  const Widths& given = spelling.widths;
  const bool kept =
      got.size() >= given.size() && std::equal(given.begin(), given.end(), got.begin());
  return kept && given.size() < kSlots ? Rule("TAB-4") : Rule("TAB-1");
}

}  // namespace

void judge_answer(const Answered<op::Table>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  Rule asked = request.uniform ? Rule("TAB-5") : Rule("TAB-1");
  if (!request.uniform && request.widths.empty()) asked = Rule("TAB-4");
  if (!expected.ok()) asked = request.widths.size() > kSlots ? Rule("TAB-3") : Rule("TAB-2");
  judgement.cover(asked);
  if (!both_accept(answered, asked, judgement)) return;

  judgement.cover("TAB-6");
  judgement.cover_if(!request.uniform && request.widths.size() < kSlots, "TAB-4");
  if (got->widths != expected->widths) {
    judgement.fail(rule_for_widths(request, got->widths),
                   compare_lists(request, "width", expected->widths, got->widths));
    return;
  }
  if (got->lanes != expected->lanes) {
    // Putting the count last is a layout of its own, which `behaviour` allows.
    std::vector<int> count_last(expected->lanes.begin() + 1, expected->lanes.end());
    count_last.push_back(kCountBits);
    judgement.fail(got->lanes == count_last ? Rule("REC-2") : Rule("TAB-6"),
                   compare_lists(request, "lane", expected->lanes, got->lanes));
  }
  judge_name_and_id(answered, judgement);
}

}  // namespace posewire::suite
