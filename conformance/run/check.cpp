#include "run/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "judges/judge.hpp"
#include "protocol/operations.hpp"
#include "run/exhaustive.hpp"
#include "run/properties.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kEndOfInputId = "adapter/end-of-input";

bool is_wanted(const Scope& scope, const Property& property) {
  if (!property.applies_at(scope.level())) return false;
  if (property.promise) return scope.counts(property.part, *property.promise);
  return scope.runs(property.part) || (property.part == Part::table && scope.runs(Part::identity));
}

// At `behaviour` a part can be checked only through the operations that make its inputs.
void note_missing_helpers(const Subject& subject, const Property& property, Results& results) {
  std::vector<std::string>& missing = results.parts[index_of(property.part)].missing_ops;
  for (const Op op : property.ops) {
    const bool listed = std::find(missing.begin(), missing.end(), name_of(op)) != missing.end();
    if (results.level != Level::behaviour || subject.offers(op) || listed) continue;
    if (missing.empty()) results.parts[index_of(property.part)].partly_offered = true;
    missing.emplace_back(name_of(op));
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

void judge_ending(Subject& subject, Scorer& scorer) {
  const Reply ending = subject.finish();
  if (ending.ok()) return;
  Trial trial;
  trial.judgement.fail("PRO-1", {"the end of the input", {ending.why}});
  const auto* part = std::find_if(kParts.begin(), kParts.end(),
                                  [&](Part each) { return scorer.scope().runs(each); });
  scorer.add_trial(kEndOfInputId, *part, trial);
}

std::string again_command(const CheckOptions& options, const Scope& scope, Rule rule,
                          const Example& example) {
  std::vector<std::string> words = {"posewire", "check"};
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  // If it depends on what came before, only the same run is sure to repeat it.
  const bool alone = !example.depends_on_earlier_requests && rule != Rule("PRO-1");
  if (alone || !scope.only().empty())
    add("--only", alone ? std::string(rule.id()) : join(scope.only(), ","));
  if (scope.level() != Level::exact) add("--level", std::string(name_of(scope.level())));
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

bool is_in_scope(const Scope& scope, const Request& request) {
  if (request.op == Op::table)
    return scope.runs(Part::table) || (scope.runs(Part::identity) && scope.level() >= Level::wire);
  return scope.level() >= Level::wire && scope.runs(part_of(request));
}

void note_all_cases(KnownFailures& known) {
  if (known.entries().empty()) return;
  known.note_case(kEndOfInputId);
  for (const VectorCase& each : golden_vectors().cases()) known.note_case(each.id);
  for (const Property& property : all_properties()) known.note_case(property.id());
  for (const std::string& id : exhaustive_case_ids()) known.note_case(id);
}

void run_vectors(Subject& subject, const Shard& shard, Scorer& scorer) {
  OpSet offered;
  for (const Operation& each : operations()) offered[index_of(each.op)] = subject.offers(each.op);
  scorer.set_offered(offered);

  std::vector<const VectorCase*> cases;
  std::vector<const Request*> requests;
  std::size_t number = 0;
  for (const VectorCase& each : golden_vectors().cases()) {
    if (!offered.test(index_of(each.request.op)) || !is_in_scope(scorer.scope(), each.request) ||
        !shard.takes(number++))
      continue;
    cases.push_back(&each);
    requests.push_back(&each.request);
  }
  subject.ask_each(requests, [&](std::size_t index, const Reply& reply) {
    const VectorCase& each = *cases[index];
    scorer.add_answer(each.id, each.request, each.reply, reply, each.cell);
    return !scorer.should_stop();
  });
}

Results run_check(Subject& subject, CheckOptions options) {
  const auto start = std::chrono::steady_clock::now();
  Scorer scorer(std::move(options.run));
  if (options.exhaustive) require_exhaustive_applies(subject, scorer.scope());
  Results& results = scorer.results();
  results.codec_name = subject.hello().name;
  results.codec_version = subject.hello().version;
  note_settings(options, results);
  note_all_cases(scorer.known());

  try {
    run_vectors(subject, options.shard, scorer);
    run_properties(subject, options, scorer);
    if (options.exhaustive && !scorer.should_stop()) run_exhaustive(options, scorer);
    if (!scorer.should_stop()) judge_ending(subject, scorer);
    scorer.confirm_examples(subject);
  } catch (const Interrupted&) {
    results.interrupted = true;
  }
  results.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return scorer.finish([&](Rule rule, const Example& example) {
    return again_command(options, scorer.scope(), rule, example);
  });
}

}  // namespace posewire::suite
