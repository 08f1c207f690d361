#include "run/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "run/exhaustive.hpp"
#include "run/properties.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

bool is_wanted(const Scope& scope, const Property& property) {
  if (!property.applies_at(scope.level())) return false;
  if (!property.promise) return scope.compares(property.part);
  return std::any_of(all_properties().begin(), all_properties().end(), [&](const Property& other) {
    const bool rests_on_it =
        property.trait == Property::Trait::foundation && other.part == property.part;
    return (&other == &property || rests_on_it) && other.promise &&
           scope.selects(other.part, *other.promise);
  });
}

// At `behaviour` a part can be checked only through the operations that make its inputs.
void note_missing_helpers(const Subject& subject, const Property& property, Results& results) {
  std::vector<std::string>& missing = results.parts[index_of(property.part)].missing_ops;
  for (const Op op : property.ops) {
    const bool listed = std::find(missing.begin(), missing.end(), op.name()) != missing.end();
    if (results.level != Level::behaviour || subject.offers(op) || listed) continue;
    if (missing.empty()) results.parts[index_of(property.part)].partly_offered = true;
    missing.emplace_back(op.name());
  }
}

void run_properties(Subject& subject, const CheckOptions& options, Scorer& scorer) {
  std::size_t number = 0;
  for (const Property& property : all_properties()) {
    if (!is_wanted(scorer.scope(), property)) continue;
    if (!property.can_run(subject, scorer.scope().level())) {
      note_missing_helpers(subject, property, scorer.results());
    } else if (options.shard.takes(number++) && options.cases > 0) {
      run_property(property, options.seed, options.cases, subject, scorer);
    }
  }
}

std::string again_command(const CheckOptions& options, const Scope& scope, const Failure& failure) {
  const Rule rule = failure.rule;
  const int budget = options.run.budget;
  const Example& example = failure.example;
  std::vector<std::string> words = {"posewire", "check"};
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  // If it depends on what came before, only the same run is sure to repeat it.
  const bool alone = !example.depends_on_earlier_requests && rule != Rule("PRO-1");
  if (alone || !scope.only().empty())
    add("--only", alone ? std::string(rule.id()) : join(scope.only(), ","));
  if (scope.level() != Level::exact) add("--level", std::string(name_of(scope.level())));
  if (budget != kDefaultBudget) add("--budget", std::to_string(budget));
  add("--seed", std::to_string(options.seed));
  if (options.cases != kDefaultCases) add("--cases", std::to_string(options.cases));
  if (const std::optional<Shard> shard = shard_holding(example.case_id)) {
    words.emplace_back("--exhaustive");
    add("--shard", fmt::format("{}/{}", shard->index, shard->count));
  }
  words.insert(words.end(), options.subject_words.begin(), options.subject_words.end());
  return shell_command(words);
}

void note_settings(const CheckOptions& options, Results& results) {
  results.seed = options.seed;
  results.cases_per_property = options.cases;
  results.shard = options.shard;
  if (options.exhaustive) results.exhaustive.emplace();
}

}  // namespace

Results results_of_nothing(const CheckOptions& options) {
  Results results = Scorer(options.run).results();
  note_settings(options, results);
  results.interrupted = true;
  return results;
}

JudgedCase fault_between_requests(std::string id, const std::string& complaint,
                                  const Scope& scope) {
  JudgedCase judged{std::move(id), *std::find_if(kParts.begin(), kParts.end(),
                                                 [&](Part part) { return scope.runs(part); })};
  judged.judgement.fail("PRO-1", {"between requests", {complaint}});
  return judged;
}

void note_all_cases(Scorer& scorer, bool with_properties, bool exhaustive) {
  KnownFailures& known = scorer.known();
  if (known.empty()) return;
  known.note_case(kEndOfInputId, true);
  for (const VectorCase& each : golden_vectors().cases())
    known.note_case(each.id, scorer.scope().compares(part_of(each.request)));
  for (const Property& property : all_properties())
    known.note_case(property.id(), with_properties && is_wanted(scorer.scope(), property));
  for (const auto& [id, part] : exhaustive_cases())
    known.note_case(id, exhaustive && scorer.scope().compares(part));
}

void run_vectors(Subject& subject, const Shard& shard, Scorer& scorer) {
  OpSet offered;
  for (const Op op : Op::all()) offered[op.index()] = subject.offers(op);
  scorer.set_offered(offered);

  std::vector<const VectorCase*> cases;
  std::vector<Request> requests;
  std::size_t number = 0;
  for (const VectorCase& each : golden_vectors().cases()) {
    if (!offered.test(each.request.op().index()) ||
        !scorer.scope().compares(part_of(each.request)) || !shard.takes(number++))
      continue;
    cases.push_back(&each);
    requests.push_back(with_budget(each.request, scorer.budget()));
  }
  subject.ask_each(requests, [&](std::size_t index, const Reply& reply) {
    const VectorCase& each = *cases[index];
    const Request& request = requests[index];
    const bool has_budget = request.op() == Op("send") && scorer.budget() != kDefaultBudget;
    JudgedCase judged =
        judge_case(each.id, {request, reply, has_budget ? reference_answer(request) : each.reply});
    judged.cell = each.cell;
    scorer.add(judged);
    return !scorer.should_stop();
  });
}

void run_cases(Subject& subject, const CheckOptions& options, Scorer& scorer) {
  if (options.exhaustive) require_exhaustive_applies(subject, scorer.scope());
  Results& results = scorer.results();
  results.codec_name = subject.hello().name;
  results.codec_version = subject.hello().version;
  note_settings(options, results);
  note_all_cases(scorer, true, options.exhaustive);

  run_vectors(subject, options.shard, scorer);
  run_properties(subject, options, scorer);
  if (options.exhaustive && !scorer.should_stop()) run_exhaustive(options, scorer);
  if (const auto complaint = scorer.should_stop() ? std::nullopt : subject.finish())
    scorer.add(fault_between_requests(std::string(kEndOfInputId), *complaint, scorer.scope()));
}

Results run_check(Subject& subject, const CheckOptions& options) {
  Scorer scorer(options.run);
  try {
    run_cases(subject, options, scorer);
    scorer.explain_failures(&subject);
  } catch (const Interrupted&) {
    scorer.results().interrupted = true;
  }
  return scorer.finish(
      [&](const Failure& failure) { return again_command(options, scorer.scope(), failure); });
}

}  // namespace posewire::suite
