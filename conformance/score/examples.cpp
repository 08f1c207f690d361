#include "score/examples.hpp"

#include <algorithm>
#include <utility>

#include "judges/judge.hpp"
#include "protocol/to_json.hpp"

namespace posewire::suite {

void Examples::add(const JudgedCase& judged, const Charge& charge) {
  const Finding& finding = *charge.finding;
  std::vector<std::string>& ids = case_ids_[finding.rule];
  if (ids.size() <= kMaxKnownEntries && (ids.empty() || ids.back() != judged.id))
    ids.push_back(judged.id);

  Specimen specimen{finding, judged.id, judged.exchanges, {charge.known, 0}, judged.needs_history};
  if (finding.exchange) specimen.exchanges = {judged.exchanges.at(*finding.exchange)};
  for (const Exchange& exchange : specimen.exchanges)
    specimen.rank.second += request_json(finding.smaller.value_or(exchange.request)).size();
  const auto best = specimens_.find(finding.rule);
  if (best == specimens_.end() || specimen.rank < best->second.rank)
    specimens_.insert_or_assign(finding.rule, std::move(specimen));
}

void Examples::confirm(Subject& subject) {
  for (auto& [rule, specimen] : specimens_) {
    if (!rule.is_about_the_adapter() && !specimen.needs_history) confirm(specimen, subject);
  }
}

void Examples::confirm(Specimen& specimen, Subject& subject) {
  if (const std::optional<Request> smaller = std::exchange(specimen.finding.smaller, {})) {
    subject.restart();
    const Reply reply = subject.ask(*smaller);
    if (reply.status == Status::skipped) return;
    if (judge(*smaller, reply).broke(specimen.finding.rule)) {
      specimen.exchanges = {{*smaller, reply}};
      return;
    }
  }
  // A sender may answer differently each time and still be wrong.
  if (specimen.exchanges.back().request.op() == Op("send")) return;
  subject.restart();
  specimen.needs_history = std::any_of(
      specimen.exchanges.begin(), specimen.exchanges.end(), [&](const Exchange& exchange) {
        const Reply reply = subject.ask(exchange.request);
        return reply.status != Status::skipped && !same_answer(reply, exchange.reply);
      });
}

std::vector<Failure> Examples::failures() const {
  std::vector<Failure> failures;
  for (const auto& [rule, specimen] : specimens_) {
    const std::optional<Request>& smaller = specimen.finding.smaller;
    Example example{specimen.case_id, specimen.finding.account};
    for (const Exchange& exchange : specimen.exchanges) {
      const auto id = static_cast<std::int64_t>(example.requests.size() + 1);
      example.requests.push_back(request_json(smaller.value_or(exchange.request), id));
      example.reply = smaller ? "" : reply_json(exchange.reply, id);
    }
    example.depends_on_earlier_requests = specimen.needs_history;
    failures.push_back({rule, case_ids_.at(rule), std::move(example), std::nullopt,
                        case_ids_.at(rule).size() <= kMaxKnownEntries});
  }
  return failures;
}

OpSet Examples::operations_shown(Rule rule) const {
  OpSet ops;
  for (const Exchange& exchange : specimens_.at(rule).exchanges)
    ops.set(exchange.request.op().index());
  return ops;
}

}  // namespace posewire::suite
