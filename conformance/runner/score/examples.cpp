#include "score/examples.hpp"

#include <algorithm>
#include <utility>

#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kWorthMeasuringAsJson = 10'000;

}  // namespace

void Examples::add(const JudgedCase& judged, const Charge& charge) {
  const Finding& finding = *charge.finding;
  std::vector<std::string>& ids = case_ids_[finding.rule];
  if (ids.size() <= kMaxKnownEntries && (ids.empty() || ids.back() != judged.id))
    ids.push_back(judged.id);

  const bool is_of_a_promise = judged.promise == finding.rule && !finding.exchange;
  Specimen specimen{{judged.exchanges, is_of_a_promise},
                    finding.account,
                    finding.smaller,
                    judged.id,
                    {charge.known, 0, 0},
                    judged.needs_history && is_of_a_promise};
  if (finding.exchange) specimen.exchanges = {judged.exchanges.at(*finding.exchange)};
  for (const Exchange& exchange : specimen.exchanges) {
    const Request& shown = finding.smaller ? *finding.smaller : exchange.request;
    const std::size_t size = size_of(shown);
    std::get<1>(specimen.rank) = shown.op().index();  // the earlier, the less it leans on
    std::get<2>(specimen.rank) +=
        size < kWorthMeasuringAsJson ? request_json(shown).size() : 3 * size;
  }
  const auto best = specimens_.find(finding.rule);
  if (best == specimens_.end() || specimen.rank < best->second.rank)
    specimens_.insert_or_assign(finding.rule, std::move(specimen));
}

void Examples::settle(Subject& subject, Evidence& evidence) {
  for (auto& [rule, specimen] : specimens_) {
    if (specimen.needs_history || specimen.exchanges.empty() ||
        specimen.exchanges.back().reply.timed_out)
      continue;
    if (!specimen.is_of_a_promise && specimen.exchanges.size() == 1) {
      shrink(rule, specimen, subject, evidence);
      continue;
    }
    subject.restart();
    for (const Exchange& exchange : specimen.exchanges) {
      const Reply reply = subject.ask(exchange.request);
      if (reply.status != Status::skipped && !same_answer(reply, exchange.reply))
        specimen.needs_history = true;
    }
  }
}

void Examples::shrink(Rule rule, Specimen& specimen, Subject& subject, Evidence& evidence) {
  constexpr std::size_t kCostOfACrash = 400'000;
  bool skipped = false;
  RuleSet last_broken;
  const auto breaks_the_rule = [&](const Request& request) {
    const Exchange exchange{request, subject.ask(request), reference_answer(request)};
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
      specimen.exchanges = {exchange};
      specimen.account = finding.account;
      specimen.smaller = finding.smaller;
    }
    return judged.judgement.broke(rule);
  };
  const auto fails_afresh = [&](const Request& request) {
    subject.restart();
    return breaks_the_rule(request);
  };

  const Request whole = specimen.exchanges[0].request;
  // At `behaviour`, with bytes taken away it might no longer be the codec's own output.
  const bool may_shrink = evidence.level() >= Level::wire && whole.op() != Op("sweep");
  if (!(specimen.smaller && fails_afresh(Request(*specimen.smaller))) && !fails_afresh(whole)) {
    specimen.smaller.reset();
    specimen.needs_history = !skipped;
    return;
  }
  specimen.smaller.reset();
  if (!may_shrink) return;
  const Specimen before = specimen;
  const Request smallest = shrunk(before.exchanges[0].request, breaks_the_rule, allowance_);
  if (size_of(smallest) < size_of(before.exchanges[0].request) && !fails_afresh(smallest))
    specimen = before;
  specimen.smaller.reset();

  // An operation leans on the rules of earlier chapters, and a receiver on many of its own, so the
  // one that was blamed may be a bystander.
  const Specimen settled = specimen;
  RuleSet at_the_least = RuleSet().set(rule.index());
  shrunk(
      smallest,
      [&](const Request& request) {
        breaks_the_rule(request);
        if (last_broken.any()) at_the_least = last_broken;
        return last_broken.any();
      },
      allowance_);
  specimen = settled;
  for (const Rule other : Rule::all()) {
    const bool is_further_on = other > rule && other.chapter_file() != rule.chapter_file();
    if (other != rule && at_the_least.test(other.index()) &&
        (is_further_on || smallest.op() == Op("receive")))
      specimen.shrinks_to = other;
  }
}

std::vector<Failure> Examples::failures() const {
  std::vector<Failure> failures;
  for (const auto& [rule, specimen] : specimens_) {
    Example example{specimen.case_id, specimen.account};
    for (const Exchange& exchange : specimen.exchanges) {
      const auto id = static_cast<std::int64_t>(example.requests.size() + 1);
      example.requests.push_back(request_json(specimen.smaller.value_or(exchange.request), id));
      example.reply = specimen.smaller ? "" : reply_json(exchange.reply, id);
    }
    example.depends_on_earlier_requests = specimen.needs_history;
    failures.push_back({rule, case_ids_.at(rule), std::move(example)});
    failures.back().has_all_case_ids = case_ids_.at(rule).size() <= kMaxKnownEntries;
  }
  return failures;
}

std::map<Rule, Exhibit> Examples::exhibits() const {
  return {specimens_.begin(), specimens_.end()};
}

}  // namespace posewire::suite
