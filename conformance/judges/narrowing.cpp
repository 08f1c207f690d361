#include <fmt/format.h>

#include <algorithm>

#include "judges/describe.hpp"
#include "judges/judge.hpp"
#include "judges/rotation.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

bool has_bits_above(Word lane, Width width) {
  return lane != join_fields(split_fields(lane, width.bits()), width.bits());
}

Rule narrowing_fault(Word /*packed*/, Width width, Word expected, Word got) {
  const Fields right = split_fields(expected, width.bits());
  const Fields wrong = split_fields(got, width.bits());
  const auto near = [](Word a, Word b) { return a == b || a + 1 == b; };
  if (right != wrong && right.selector == wrong.selector &&
      std::equal(right.levels.begin(), right.levels.end(), wrong.levels.begin(), near)) {
    return "NAR-1";
  }
  const std::vector<Fields> others = other_layouts(got, width.bits());
  const bool rearranged = std::find(others.begin(), others.end(), right) != others.end();
  return rearranged || right == wrong || got == join_fields(right, 10) ? Rule("NAR-2")
                                                                       : Rule("NAR-1");
}

Rule widening_fault(Word lane, Width width, Word expected, Word got) {
  const Word run = (Word{1} << (Width::MaxBits - width.bits())) - 1;
  const bool within_runs = ((expected ^ got) & ~join_fields({0, {run, run, run}}, 10)) == 0;
  if (within_runs) return "NAR-3";
  return has_bits_above(lane, width) ? Rule("NAR-4") : Rule("NAR-2");
}

void judge_words(const Answered& answered, Rule (*fault)(Word, Width, Word, Word),
                 std::string_view input_name, int output_level_bits, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!has_length(answered, request.words.size(), got.words.size(), judgement)) return;
  for (std::size_t i = 0; i < request.words.size(); ++i) {
    if (got.words[i] == expected.words[i]) continue;
    const Word input = request.words[i];
    const Rule rule = request.width == Width()
                          ? Rule("NAR-5")
                          : fault(input, request.width, expected.words[i], got.words[i]);
    if (judgement.broke(rule)) continue;
    Account account{
        fmt::format("width {}, {} {}", request.width.bits(), input_name, hex_word(input))};
    compare_fields(account, "", output_level_bits, expected.words[i], got.words[i]);
    judgement.add(
        {rule, account, Request{.op = request.op, .width = request.width, .words = {input}}});
  }
}

}  // namespace

void judge_narrow(const Answered& answered, Judgement& judgement) {
  const Width width = answered.request.width;
  judgement.cover({"NAR-2", width == Width() ? Rule("NAR-5") : Rule("NAR-1")});
  if (!both_accept(answered, "NAR-1", judgement)) return;
  judge_words(answered, narrowing_fault, "packed word", width.bits(), judgement);
}

void judge_widen(const Answered& answered, Judgement& judgement) {
  const Request& request = answered.request;
  const bool dirty = std::any_of(request.words.begin(), request.words.end(),
                                 [&](Word lane) { return has_bits_above(lane, request.width); });
  judgement.cover({"NAR-2", request.width == Width() ? Rule("NAR-5") : Rule("NAR-3")});
  judgement.cover_if(dirty, "NAR-4");
  if (!both_accept(answered, dirty ? Rule("NAR-4") : Rule("NAR-3"), judgement)) return;
  judge_words(answered, widening_fault, "lane value", Width::MaxBits, judgement);
}

}  // namespace posewire::suite
