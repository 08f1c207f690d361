#include <fmt/format.h>

#include <algorithm>

#include "judges/chapters.hpp"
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

// One of the two directions. `T` is op::Narrow or op::Widen.
template <class T>
struct Direction {
  Rule (*fault)(Word, Width, Word, Word);
  std::string_view input_name;
  int output_level_bits;

  void judge(Width width, const std::vector<Word>& inputs, const std::vector<Word>& expected,
             const std::vector<Word>& got, Judgement& judgement) const {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (got[i] == expected[i]) continue;
      const Rule rule =
          width == Width() ? Rule("NAR-5") : fault(inputs[i], width, expected[i], got[i]);
      if (judgement.broke(rule)) continue;
      Message message{
          fmt::format("width {}, {} {}", width.bits(), input_name, hex_word(inputs[i]))};
      compare_fields(message, "", output_level_bits, expected[i], got[i]);
      judgement.add({rule, message, T{width, {inputs[i]}}});
    }
  }
};

}  // namespace

void judge_answer(const Answered<op::Narrow>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const Rule rule = request.width == Width() ? Rule("NAR-5") : Rule("NAR-1");
  judgement.cover({"NAR-2", rule});
  if (!both_accept(answered, rule, judgement)) return;
  Direction<op::Narrow>{narrowing_fault, "packed word", request.width.bits()}.judge(
      request.width, request.packed, expected->narrowed, got->narrowed, judgement);
}

void judge_answer(const Answered<op::Widen>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const Width width = request.width;
  const bool dirty = std::any_of(request.narrowed.begin(), request.narrowed.end(),
                                 [&](Word lane) { return has_bits_above(lane, width); });
  const Rule rule = width == Width() ? Rule("NAR-5") : Rule("NAR-3");
  judgement.cover({"NAR-2", rule});
  judgement.cover_if(dirty, "NAR-4");
  if (!both_accept(answered, dirty ? Rule("NAR-4") : rule, judgement)) return;
  Direction<op::Widen>{widening_fault, "lane value", Width::MaxBits}.judge(
      width, request.narrowed, expected->packed, got->packed, judgement);
}

}  // namespace posewire::suite
