#include "harness/finding.hpp"

#include <algorithm>

#include "protocol/to_json.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

const Finding* first_fault(const JudgedCase& trial, Level level, const RuleSet& known) {
  for (const Finding& finding : trial.judgement.findings()) {
    const Rule rule = finding.rule;
    if (rule.applies_at(level) && !rule.is_advisory() && !known[rule.index()]) return &finding;
  }
  return nullptr;
}

FuzzFinding finding_of(Rule rule, const JudgedCase& trial) {
  const std::vector<Finding>& findings = trial.judgement.findings();
  const Finding& finding = *std::find_if(findings.begin(), findings.end(),
                                         [&](const Finding& each) { return each.rule == rule; });
  FuzzFinding found{std::string(rule.id()),
                    fmt::format("FAIL {} ({})  {}  {}\n  {}\n", rule.id(), name_of(rule.level()),
                                rule.sentence(), rule.link(), printable(finding.message.where))};
  for (const std::string& line : finding.message.lines)
    found.explanation += "  " + printable(line) + '\n';
  std::int64_t id = 0;
  const std::span all(trial.exchanges);
  for (const Exchange& exchange : finding.exchange ? all.subspan(*finding.exchange, 1) : all)
    found.requests += request_json(finding.smaller.value_or(exchange.request), ++id) + '\n';
  return found;
}

std::string explained(const FuzzFinding& finding) {
  const std::vector<std::string_view> requests = split(finding.requests, "\n");
  return fmt::format("\n{}  request:  {}\n", finding.explanation,
                     excerpt(requests.empty() ? "" : requests.back(), 600));
}

std::string note_of_earlier(std::size_t earlier) {
  return earlier == 0 ? ""
                      : fmt::format("  it does not fail alone: it needs {}, saved with it\n",
                                    counted(earlier, "earlier request"));
}

}  // namespace posewire::suite
