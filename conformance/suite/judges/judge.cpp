#include "judges/judge.hpp"

#include <fmt/format.h>

#include "cases/game_samples.hpp"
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

// A rebuilt record that is given as values is judged as the bytes that they make.
template <class T>
void judge_values(const T& request, const Lanes& lanes, const Reply& expected, const Reply& got,
                  Judgement& judgement) {
  const Values& values = got.of<T>().values.value();
  if (values.size() != lanes.size())
    return judgement.fail("PRO-1", message_for_miscount(request, lanes.size(), values.size()));
  const Reply as_bytes = typename T::Result{values_bytes(lanes, values), got.of<T>().bits};
  judge_answer(Answered<T>{request, {expected}, {as_bytes}}, judgement);
  for (std::size_t i = 0; i < lanes.size() && judgement.findings().empty(); ++i) {
    if (values[i] <= top_of(lanes[i])) continue;
    judgement.fail(
        requires { request.lanes; } ? Rule("LAN-6") : Rule("DEL-2"),
        {describe(request),
         {difference(fmt::format("lane {}", i), values[i] & top_of(lanes[i]), values[i])}});
  }
}

Judgement judgement_of(const Request& request, const Reply& expected, const Reply& got,
                       const OpSet& lacking) {
  Judgement judgement;
  judgement.cover({"PRO-1", "PRO-2"});
  if (got.status == Status::unsupported) {
    judgement.fail(
        "PRO-2",
        {describe(request),
         {fmt::format("it offers `{}`, but called this request unsupported", request.op().name()),
          "if it is built for one table or one game, give --table or --registry"}});
  } else if (!got.answered()) {
    judgement.fail("PRO-1", message_for_fault(request, got));
  } else if (const auto counts = miscount(request, got)) {
    judgement.fail("PRO-1", message_for_miscount(request, counts->first, counts->second));
  } else if (!expected.answered()) {
    throw InputError("the request cannot be judged: " + expected.why);
  } else {
    request.visit([&]<class T>(const T& asked) {
      if constexpr (std::is_same_v<T, op::DeltaDecode>) {
        if (is_in_game_terms(got))
          return judge_values(asked, pose_lanes(table_of(asked.widths)), expected, got, judgement);
      } else if constexpr (std::is_same_v<T, op::LanesDecode>) {
        if (is_in_game_terms(got))
          return judge_values(asked, asked.lanes, expected, got, judgement);
      }
      if constexpr (requires { asked.feed_on; }) {
        judge_answer(Answered<T>{asked, {expected}, {got}}, lacking, judgement);
      } else {
        judge_answer(Answered<T>{asked, {expected}, {got}}, judgement);
      }
    });
  }
  return judgement;
}

}  // namespace

Judgement judge(const Exchange& exchange) {
  const auto& [request, got, expected, lacking] = exchange;
  Judgement judgement = judgement_of(request, expected, got, lacking);
  // A wrong answer can stop the judge before it reaches the rules that a right one would show.
  if (!judgement.findings().empty() && expected.answered())
    judgement.put_at_stake(judgement_of(request, expected, expected, lacking).covered());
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

std::optional<Reply> in_words(const Exchange& exchange, Level level) {
  if (!is_in_game_terms(exchange.reply)) return exchange.reply;
  if (level == Level::behaviour) {
    throw InputError(fmt::format(
        "--level behaviour feeds a codec its own words and bytes, and its `{}` answers with "
        "`rotations` or `values`; use --level wire or exact",
        exchange.request.op().name()));
  }
  return judge(exchange).fails_at(level) ? std::nullopt : std::optional(exchange.expected);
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
