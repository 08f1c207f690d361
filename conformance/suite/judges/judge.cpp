#include "judges/judge.hpp"

#include <fmt/format.h>

#include "judges/chapters.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

void judge_answer(const Answered<op::Hello>& /*answered*/, Judgement& /*judgement*/) {}

// A digest says that some output is wrong, but not which: run/sweeper.cpp finds that out.
void judge_answer(const Answered<op::Sweep>& answered, Judgement& judgement) {
  const auto& [sweep, expected, got] = answered;
  judgement.cover(rule_of(sweep));
  if (both_accept(answered, "PRO-3", judgement) && *got == *expected) return;
  const Request ordinary = ordinary_request(sweep, {sweep.start});
  judgement.put_at_stake(judge(ordinary, reference_answer(ordinary)).covered());
  judgement.put_at_stake("PRO-3");
  if (!got.ok()) return;
  const auto hex = [](Digest digest) { return fmt::format("{:016x}", digest.value); };
  judgement.fail(rule_of(sweep),
                 {describe(sweep), {difference("digest", hex(expected->xxh3), hex(got->xxh3))}});
}

Message message_for_fault(const Request& request, const Reply& got) {
  Message message{describe(request)};
  const std::string why = excerpt(got.why, 400);
  message.lines.push_back(got.status == Status::error ? "the adapter reported an error: " + why
                                                      : why);
  if (!got.error_output.empty()) message.lines.emplace_back("the end of its standard error:");
  for (const std::string_view line : split(got.error_output, "\r\n")) {
    message.lines.push_back("| " + excerpt(line, 200));
  }
  return message;
}

Judgement judgement_of(const Request& request, const Reply& expected, const Reply& got) {
  Judgement judgement;
  judgement.cover({"PRO-1", "PRO-2"});
  if (got.status == Status::unsupported) {
    judgement.fail("PRO-2", {describe(request),
                             {fmt::format("it offers `{}`, but called this request unsupported",
                                          request.op().name())}});
  } else if (!got.answered()) {
    judgement.fail("PRO-1", message_for_fault(request, got));
  } else if (const auto counts = miscount(request, got)) {
    judgement.fail("PRO-1", message_for_miscount(request, counts->first, counts->second));
  } else if (!expected.answered()) {
    throw InputError("the request cannot be judged: " + expected.why);
  } else {
    request.visit([&]<class T>(const T& asked) {
      judge_answer(Answered<T>{asked, {expected}, {got}}, judgement);
    });
  }
  return judgement;
}

}  // namespace

Judgement judge(const Exchange& exchange) {
  const auto& [request, got, expected] = exchange;
  Judgement judgement = judgement_of(request, expected, got);
  // A wrong answer can stop the judge before it reaches the rules that a right one would show.
  if (!judgement.findings().empty() && expected.answered())
    judgement.put_at_stake(judgement_of(request, expected, expected).covered());
  return judgement;
}

Judgement judge(const Request& request, const Reply& got) {
  return judge({request, got, reference_answer(request)});
}

JudgedCase judge_case(std::string id, Exchange exchange) {
  JudgedCase judged{std::move(id), part_of(exchange.request)};
  judged.skipped = exchange.reply.status == Status::skipped;
  if (!judged.skipped) judged.judgement = judge(judged.exchanges.emplace_back(std::move(exchange)));
  return judged;
}

Judgement judge_sweep_by(const Reply& ordinary, const op::Sweep& sweep, const Reply& got) {
  Xxh3 hash;
  hash.add_little_endian(output_in(ordinary, sweep));
  Judgement judgement;
  judgement.cover({"PRO-1", "PRO-2", "PRO-3"});
  if (got.of<op::Sweep>().xxh3.value == hash.value()) return judgement;
  judgement.fail(
      "PRO-3",
      {describe(sweep),
       {fmt::format("its output differs from what its `{}` gives for the same inputs; are they "
                    "consecutive, and the words little-endian?",
                    operation_behind(sweep).name())}});
  return judgement;
}

Rule rule_of(const op::Sweep& sweep) {
  if (sweep.of == Swept::position) return "TRF-3";
  if (!sweep.has_width()) return sweep.of == Swept::pack ? Rule("ROT-9") : Rule("ROT-13");
  if (sweep.width == Table::MaxBits) return "NAR-5";
  return sweep.of == Swept::narrow ? Rule("NAR-1") : Rule("NAR-3");
}

Message message_for_refusal(const Request& request, const Reply& expected, const Reply& got) {
  return {describe(request),
          {got.ok() ? "expected a refusal (" + expected.why + "), got a result"
                    : "expected a result, got a refusal: " + in_quotes(got.why)}};
}

Message message_for_miscount(const Request& request, std::size_t expected, std::size_t got) {
  return {describe(request), {difference("malformed reply: number of results", expected, got)}};
}

}  // namespace posewire::suite
