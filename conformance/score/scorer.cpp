#include "score/scorer.hpp"

#include <algorithm>
#include <utility>

#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"
#include "support/version.hpp"

namespace posewire::suite {
namespace {

// How a case came out, for one tally.
struct Outcome {
  bool ran = false;
  bool failed = false;
  bool known = false;

  void add_to(Tally& tally) const {
    tally += {ran ? 1U : 0U, failed ? 1U : 0U, known && !failed ? 1U : 0U};
  }
};

bool is_about_the_adapter(Rule rule) { return rule == Rule("PRO-1") || rule == Rule("PRO-2"); }

}  // namespace

Scorer::Scorer(RunOptions options) : options_(std::move(options)) {
  results_.suite_version = kSuiteVersion;
  results_.level = scope().level();
  results_.only = scope().only();
  for (const Part part : kParts) results_.parts[index_of(part)].in_scope = scope().runs(part);
}

void Scorer::set_offered(const OpSet& offered) {
  for (const Part part : kParts) {
    PartResult& result = results_.parts[index_of(part)];
    result.required = scope().requires_part(part);
    for (const Operation& each : operations()) {
      // Type names come from `table`.
      if (each.part != part && (part != Part::identity || each.op != Op::table)) continue;
      if (offered.test(index_of(each.op))) {
        result.partly_offered = true;
      } else {
        result.missing_ops.emplace_back(each.name);
      }
    }
    result.partly_offered = result.partly_offered && !result.missing_ops.empty();
  }
}

Part Scorer::part_for(const Case& judged, Rule rule) const {
  if (judged.request == nullptr || judged.request->op != Op::table) return judged.part;
  return is_about_the_adapter(rule) && !scope().runs(Part::table) ? Part::identity
                                                                  : part_of(*judged.request, rule);
}

std::vector<std::pair<const Finding*, bool>> Scorer::count(const Case& judged) {
  static const std::vector<Rule> all_rules = Rule::all();
  std::vector<std::pair<const Finding*, bool>> counted;
  std::array<std::array<Outcome, kLevels.size()>, kParts.size()> by_level{};
  Outcome whole;
  RuleSet covered;
  for (const Rule rule : all_rules) {
    if (!judged.judgement.covered().test(rule.index())) continue;
    const Part part = part_for(judged, rule);
    if (!scope().counts(part, rule)) continue;
    covered.set(rule.index());
    Outcome outcome{true};
    for (const Finding& finding : judged.judgement.findings()) {
      if (finding.rule != rule) continue;
      outcome.known = !rule.is_advisory() && options_.known.note_failure(judged.id, rule);
      outcome.failed = !outcome.known;
      counted.emplace_back(&finding, outcome.known);
      std::vector<std::string>& ids = case_ids_[rule];
      if (ids.size() < kCaseIdsKept && (ids.empty() || ids.back() != judged.id))
        ids.emplace_back(judged.id);
    }
    outcome.add_to(results_.parts[index_of(part)].rules[rule.index()]);
    // That the adapter answered does not show that the codec keeps any rule.
    if (is_about_the_adapter(rule) && !outcome.failed && !outcome.known &&
        scope().only() != std::vector{std::string(rule.id())})
      continue;
    Outcome& level = by_level[index_of(part)][index_of(rule.level())];
    level = {true, level.failed || outcome.failed, level.known || outcome.known};
    whole = {true, whole.failed || (outcome.failed && !rule.is_advisory()),
             whole.known || outcome.known};
  }
  if (!whole.ran) return counted;

  options_.known.note_run(judged.id, covered);
  for (const Part part : {judged.part, Part::identity}) {
    for (const Level level : kLevels) {
      std::exchange(by_level[index_of(part)][index_of(level)], {})
          .add_to(results_.parts[index_of(part)].levels[index_of(level)]);
    }
  }
  whole.add_to(results_.total);
  if (!judged.cell.shape.empty())
    whole.add_to(results_.shapes[std::string(judged.cell.shape)][width_column(judged.cell.width)]);
  if (whole.failed && options_.fail_fast) results_.stopped_early = true;
  return counted;
}

void Scorer::add_answer(std::string_view case_id, const Request& request, const Reply& expected,
                        const Reply& got, ShapeCell cell) {
  const Part part = part_of(request);
  if (got.status == Status::skipped) {
    add_skipped(scope().runs(part) ? part : Part::identity);
    return;
  }
  const Judgement judgement = judge(request, expected, got);
  OpSet wrong_ops;
  // At `behaviour` a codec may differ from the reference without being wrong.
  if (scope().level() >= Level::wire)
    wrong_ops[index_of(request.op)] = evidence_.add(request, expected, got);
  for (const auto& [finding, known] : count({case_id, part, judgement, &request, cell})) {
    note_symptoms(*finding, wrong_ops);
    const Exchange exchange{request, got};
    consider(*finding, known, case_id, {&exchange, 1}, false);
  }
}

void Scorer::add_trial(std::string_view case_id, Part part, const Trial& trial) {
  if (trial.skipped) {
    add_skipped(scope().runs(part) ? part : Part::identity);
    return;
  }
  const Request* only = trial.transcript.size() == 1 ? &trial.transcript[0].request : nullptr;
  const auto counted =
      count({case_id, part, trial.judgement, part == Part::table ? only : nullptr, {}});
  OpSet wrong_ops;
  for (const auto& [request, reply] : trial.transcript) {
    if (counted.empty() || scope().level() < Level::wire || request.op == Op::sweep) continue;
    if (evidence_.add(request, reference_answer(request), reply))
      wrong_ops.set(index_of(request.op));
  }
  for (const auto& [finding, known] : counted) {
    note_symptoms(*finding, wrong_ops);
    consider(*finding, known, case_id, trial.transcript, trial.needs_history);
  }
}

const Finding* Scorer::first_counted(Part part, const Trial& trial) const {
  const Request* only =
      part == Part::table && trial.transcript.size() == 1 ? &trial.transcript[0].request : nullptr;
  for (const Finding& finding : trial.judgement.findings()) {
    if (scope().counts(part_for({{}, part, trial.judgement, only, {}}, finding.rule), finding.rule))
      return &finding;
  }
  return nullptr;
}

void Scorer::add_example(std::string_view case_id, Part part, const Trial& trial) {
  const Finding* finding = first_counted(part, trial);
  if (finding == nullptr || !specimens_.contains(finding->rule)) return;
  const bool known =
      !finding->rule.is_advisory() && options_.known.note_failure(case_id, finding->rule);
  consider(*finding, known, case_id, trial.transcript, trial.needs_history);
}

void Scorer::note_symptoms(const Finding& finding, const OpSet& wrong_ops) {
  Symptoms& symptoms = symptoms_[finding.rule];
  symptoms.wrong_ops |= wrong_ops;
  const bool of_a_sender = finding.smaller && finding.smaller->op == Op::send;
  if ((wrong_ops.none() && !of_a_sender) || finding.rule.id().starts_with("PRO"))
    symptoms.has_other_failures = true;
  if (!symptoms.suspects) symptoms.suspects = finding.suspects;
  std::erase_if(*symptoms.suspects, [&](std::string_view suspect) {
    return std::find(finding.suspects.begin(), finding.suspects.end(), suspect) ==
           finding.suspects.end();
  });
}

void Scorer::consider(const Finding& finding, bool known, std::string_view case_id,
                      std::span<const Exchange> transcript, bool needs_history) {
  std::size_t size = 0;
  for (const Exchange& exchange : transcript)
    size += request_json(finding.smaller.value_or(exchange.request)).size();
  const auto best = specimens_.find(finding.rule);
  if (best != specimens_.end() &&
      std::pair(best->second.known, best->second.size) <= std::pair(known, size))
    return;
  specimens_.insert_or_assign(finding.rule, Specimen{finding,
                                                     std::string(case_id),
                                                     {transcript.begin(), transcript.end()},
                                                     size,
                                                     known,
                                                     needs_history});
}

void Scorer::confirm_examples(Subject& subject) {
  for (auto& [rule, specimen] : specimens_) {
    if (!is_about_the_adapter(rule) && !specimen.needs_history) confirm(specimen, subject);
  }
}

void Scorer::confirm(Specimen& specimen, Subject& subject) {
  const auto fails_afresh = [&](const Request& request) {
    subject.restart();
    const Reply reply = subject.ask(request);
    if (reply.status == Status::skipped) return true;
    if (!judge(request, reply).broke(specimen.finding.rule)) return false;
    specimen.transcript = {{Request(request), reply}};
    return true;
  };
  const std::optional<Request> smaller = std::exchange(specimen.finding.smaller, std::nullopt);
  if (smaller && fails_afresh(*smaller)) return;
  // A sender may answer differently each time and still be wrong.
  if (specimen.transcript.back().request.op == Op::send) return;
  subject.restart();
  specimen.needs_history = std::any_of(
      specimen.transcript.begin(), specimen.transcript.end(), [&](const Exchange& exchange) {
        const Reply reply = subject.ask(exchange.request);
        return reply.status != Status::skipped && !same_answer(reply, exchange.reply);
      });
}

Results Scorer::finish(const std::function<std::string(Rule, const Example&)>& again) {
  for (const auto& [rule, specimen] : specimens_) {
    Example example{specimen.case_id, specimen.finding.account};
    OpSet asked;
    for (const auto& [request, reply] : specimen.transcript) {
      const auto id = static_cast<std::int64_t>(example.requests.size() + 1);
      example.requests.push_back(request_json(specimen.finding.smaller.value_or(request), id));
      asked.set(index_of(request.op));
      example.reply = specimen.finding.smaller ? "" : reply_json(request.op, reply, id);
    }
    symptoms_[rule].wrong_ops &= asked;
    example.depends_on_earlier_requests = specimen.needs_history;
    example.again = again(rule, example);
    results_.failures.push_back({rule, case_ids_[rule], std::move(example), std::nullopt});
  }
  results_.known_entries = options_.known.entries();
  diagnose(results_, evidence_, symptoms_);
  return std::move(results_);
}

}  // namespace posewire::suite
