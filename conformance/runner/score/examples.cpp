#include "score/examples.hpp"

#include <algorithm>
#include <utility>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kWorthMeasuringAsJson = 10'000;

}  // namespace

void Examples::add(const JudgedCase& judged, const FindingInScope& scoped_finding) {
  const Finding& finding = *scoped_finding.finding;
  std::vector<std::string>& ids = case_ids_[finding.rule];
  if (ids.size() <= kMaxKnownEntries && (ids.empty() || ids.back() != judged.id))
    ids.push_back(judged.id);

  const bool is_of_a_promise = judged.promise == finding.rule && !finding.exchange;
  Smallest kept{{judged.exchanges, is_of_a_promise},
                finding.message,
                finding.smaller,
                judged.id,
                {scoped_finding.known, 0, 0},
                judged.needs_history && is_of_a_promise};
  if (finding.exchange) kept.exchanges = {judged.exchanges.at(*finding.exchange)};
  for (const Exchange& exchange : kept.exchanges) {
    const Request& shown = finding.smaller ? *finding.smaller : exchange.request;
    const std::size_t size = size_of(shown);
    std::get<1>(kept.rank) = shown.op().index();  // the earlier, the less it leans on
    std::get<2>(kept.rank) += size < kWorthMeasuringAsJson ? request_json(shown).size() : 3 * size;
  }
  const auto best = smallest_.find(finding.rule);
  if (best == smallest_.end() || kept.rank < best->second.rank)
    smallest_.insert_or_assign(finding.rule, std::move(kept));
}

void Examples::settle(Subject& subject, Evidence& evidence) {
  for (auto& [rule, kept] : smallest_) {
    if (kept.needs_history || kept.exchanges.empty() || kept.exchanges.back().reply.timed_out)
      continue;
    if (!kept.is_of_a_promise && kept.exchanges.size() == 1) {
      shrink(rule, kept, subject, evidence);
      continue;
    }
    subject.restart();
    for (const Exchange& exchange : kept.exchanges) {
      const Reply reply = subject.ask(exchange.request);
      if (reply.status != Status::skipped && !same_answer(reply, exchange.reply))
        kept.needs_history = true;
    }
  }
}

void Examples::shrink(Rule rule, Smallest& kept, Subject& subject, Evidence& evidence) {
  constexpr std::size_t kCostOfACrash = 400'000;
  bool skipped = false;
  RuleSet last_broken;
  const auto breaks_the_rule = [&](const Request& request) {
    const Exchange exchange = subject.exchange(request);
    skipped = exchange.reply.status == Status::skipped;
    last_broken.reset();
    if (skipped || !exchange.expected.answered()) return false;
    if (exchange.reply.status == Status::broken)
      allowance_ -= std::min(allowance_, exchange.reply.timed_out ? allowance_ : kCostOfACrash);
    const JudgedCase judged = judge_case({}, exchange);
    evidence.add(judged);
    last_broken = judged.judgement.broken();
    for (const Finding& finding : judged.judgement.findings()) {
      if (finding.rule != rule) continue;
      kept.exchanges = {exchange};
      kept.message = finding.message;
      kept.smaller = finding.smaller;
    }
    return judged.judgement.broke(rule);
  };
  const auto fails_afresh = [&](const Request& request) {
    subject.restart();
    return breaks_the_rule(request);
  };

  const Request whole = kept.exchanges[0].request;
  // At `behaviour`, with bytes taken away it might no longer be the codec's own output.
  const bool may_shrink = evidence.level() >= Level::wire && whole.op() != Op("sweep");
  if (!(kept.smaller && fails_afresh(Request(*kept.smaller))) && !fails_afresh(whole)) {
    kept.smaller.reset();
    kept.needs_history = !skipped;
    return;
  }
  kept.smaller.reset();
  if (!may_shrink) return;
  const Smallest before = kept;
  const Request smallest = shrunk(before.exchanges[0].request, breaks_the_rule, allowance_);
  if (size_of(smallest) < size_of(before.exchanges[0].request) && !fails_afresh(smallest))
    kept = before;
  kept.smaller.reset();

  // An operation leans on the rules of earlier chapters, and a receiver on many of its own, so the
  // one that was blamed may be a bystander.
  const Smallest settled = kept;
  RuleSet at_the_least = RuleSet().set(rule.index());
  shrunk(
      smallest,
      [&](const Request& request) {
        breaks_the_rule(request);
        if (last_broken.any()) at_the_least = last_broken;
        return last_broken.any();
      },
      allowance_);
  kept = settled;
  for (const Rule other : Rule::all()) {
    const bool is_further_on = other > rule && other.chapter_file() != rule.chapter_file();
    if (other != rule && at_the_least.test(other.index()) &&
        (is_further_on || (is_script(smallest) && smallest.op() != Op("send"))))
      kept.shrinks_to = other;
  }
}

std::vector<Failure> Examples::failures() const {
  std::vector<Failure> failures;
  for (const auto& [rule, kept] : smallest_) {
    Example example{kept.case_id, kept.message};
    for (const Exchange& exchange : kept.exchanges) {
      const auto id = static_cast<std::int64_t>(example.requests.size() + 1);
      example.requests.push_back(request_json(kept.smaller.value_or(exchange.request), id));
      example.op = operation_behind(exchange.request);
      example.reply = kept.smaller ? "" : reply_json(exchange.reply, id);
    }
    example.depends_on_earlier_requests = kept.needs_history;
    failures.push_back({rule, case_ids_.at(rule), std::move(example)});
    failures.back().has_all_case_ids = case_ids_.at(rule).size() <= kMaxKnownEntries;
  }
  return failures;
}

std::map<Rule, Counterexample> Examples::counterexamples() const {
  return {smallest_.begin(), smallest_.end()};
}

}  // namespace posewire::suite
