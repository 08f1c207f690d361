#include "diagnosis/evidence.hpp"

#include <algorithm>

#include "cases/script_edits.hpp"
#include "judges/judge.hpp"

namespace posewire::suite {

JudgedExchange JudgedExchange::of(const Exchange& exchange, const Judgement& judgement,
                                  Level level) {
  JudgedExchange seen{exchange};
  for (const Finding& finding : judgement.findings()) {
    if (finding.rule.applies_at(level))
      seen.broken.emplace(finding.rule, finding.smaller.value_or(exchange.request));
  }
  seen.findings = judgement.findings();
  // A right reply is the reference's, which may be in memory anyway.
  const bool differs = exchange.differs();
  if (exchange.expected.answered() && !differs) seen.reply = exchange.expected;
  seen.is_another_answer =
      differs && exchange.request.op() != Op("send") &&
      (is_in_game_terms(exchange.reply) ? !judgement.findings().empty()
                                        : !is_a_form_of(exchange.expected, exchange.reply));
  seen.size = 2 * sizeof seen + size_of(exchange.request) + size_of(exchange.reply);
  return seen;
}

void Evidence::add(const JudgedCase& judged) {
  const bool failed = !judged.judgement.findings().empty();
  // The trials that pass are too many to keep.
  if (judged.exchanges.size() > 1 && !failed) return;
  for (const Exchange& exchange : judged.exchanges) {
    const bool is_comparable = level_ >= Level::wire || exchange.request.op() == Op("table");
    if (!is_comparable && exchange.reply.answered()) continue;
    const bool is_judged = !judged.promise && judged.exchanges.size() == 1;
    const bool may_be_wrong = exchange.differs() || exchange.request.op() == Op("send");
    keep_if_there_is_room(of(exchange.request.op()),
                          JudgedExchange::of(exchange,
                                             is_judged      ? judged.judgement
                                             : may_be_wrong ? judge(exchange)
                                                            : Judgement(),
                                             level_));
  }
}

void Evidence::keep_if_there_is_room(Answers& answers, JudgedExchange seen) {
  // Once the total is reached, only lists that are still very short may grow.
  constexpr std::size_t kMaxBytesPerList = std::size_t{4} << 20;
  constexpr std::size_t kMaxBytesInAll = std::size_t{20} << 20;
  constexpr std::size_t kAssuredBytesPerList = std::size_t{1} << 18;
  const bool wrong = seen.is_wrong();
  std::size_t& bytes = answers.bytes[wrong ? 1 : 0];
  const std::size_t room = bytes_in_all_ < kMaxBytesInAll ? kMaxBytesPerList : kAssuredBytesPerList;
  const auto is_of_a_new_rule = [&](const auto& entry) {
    return !rules_kept_.test(entry.first.index());
  };
  if (bytes + seen.size > room &&
      std::none_of(seen.broken.begin(), seen.broken.end(), is_of_a_new_rule))
    return;
  for (const auto& [rule, request] : seen.broken) rules_kept_.set(rule.index());
  bytes += seen.size;
  bytes_in_all_ += seen.size;
  seen.findings.clear();
  answers.keep(std::move(seen));
}

}  // namespace posewire::suite
