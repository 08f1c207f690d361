#include "judges/judge.hpp"

#include <fmt/format.h>

#include "judges/describe.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// A digest says that some output is wrong, but not which: run/exhaustive.cpp finds that out.
void judge_sweep(const Answered& answered, Judgement& judgement) {
  const Op of = answered.request.sweep.of;
  const Rule rule = of == Op::pack     ? Rule("ROT-9")
                    : of == Op::unpack ? Rule("ROT-13")
                    : of == Op::narrow ? Rule("NAR-1")
                                       : Rule("NAR-3");
  judgement.cover(rule);
  if (!both_accept(answered, "PRO-3", judgement)) return;
  if (answered.got.digest.xxh3 == answered.expected.digest.xxh3) return;
  const auto hex = [](const Reply& reply) { return fmt::format("{:016x}", reply.digest.xxh3); };
  judgement.fail(rule, {describe(answered.request),
                        {difference("digest", hex(answered.expected), hex(answered.got))}});
}

void judge_hello(const Answered& /*answered*/, Judgement& /*judgement*/) {}

// In the order of Op.
constexpr std::array<void (*)(const Answered&, Judgement&), kOps> kJudges = {
    judge_hello,        judge_table,        judge_type_id, judge_manifest, judge_pack,
    judge_unpack,       judge_narrow,       judge_widen,   judge_encode,   judge_decode,
    judge_delta_encode, judge_delta_decode, judge_capture, judge_apply,    judge_receive,
    judge_send,         judge_sweep};

Account account_of_fault(const Request& request, const Reply& got) {
  Account account{describe(request)};
  const std::string why = excerpt(got.why, 400);
  account.lines.push_back(got.status == Status::error ? "the adapter reported an error: " + why
                                                      : why);
  if (!got.error_output.empty()) account.lines.emplace_back("the end of its standard error:");
  for (const std::string_view line : split(got.error_output, "\r\n")) {
    account.lines.push_back("| " + excerpt(line, 200));
  }
  return account;
}

}  // namespace

Judgement judge(const Request& request, const Reply& got) {
  const bool answered = got.ok() || got.status == Status::refused;
  return judge(request, answered ? reference_answer(request) : Reply(), got);
}

Judgement judge(const Request& request, const Reply& expected, const Reply& got) {
  Judgement judgement;
  judgement.cover({"PRO-1", "PRO-2"});
  if (got.status == Status::unsupported) {
    judgement.fail("PRO-2", {describe(request),
                             {fmt::format("it offers `{}`, but called this request unsupported",
                                          name_of(request.op))}});
  } else if (!got.ok() && got.status != Status::refused) {
    judgement.fail("PRO-1", account_of_fault(request, got));
  } else if (expected.status == Status::error) {
    throw InputError("the request cannot be judged: " + expected.why);
  } else {
    kJudges[index_of(request.op)]({request, expected, got}, judgement);
  }
  return judgement;
}

Part part_of(const Request& request, Rule rule) {
  const bool named = request.op == Op::table && !rule.shows_in(Part::table);
  return named ? Part::identity : part_of(request);
}

bool both_accept(const Answered& answered, Rule rule, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (expected.ok() == got.ok()) return got.ok();
  judgement.fail(rule, {describe(request),
                        {got.ok() ? "expected a refusal (" + expected.why + "), got a result"
                                  : "expected a result, got a refusal: " + in_quotes(got.why)}});
  return false;
}

bool has_length(const Answered& answered, std::size_t expected, std::size_t got,
                Judgement& judgement) {
  if (expected == got) return true;
  judgement.fail("PRO-1", {describe(answered.request),
                           {difference("malformed reply: number of results", expected, got)}});
  return false;
}

}  // namespace posewire::suite
