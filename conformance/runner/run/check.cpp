#include "run/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "results/verdict.hpp"
#include "run/exhaustive.hpp"
#include "run/properties.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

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

std::vector<const Property*> properties_to_run(const Subject& subject, const CheckOptions& options,
                                               Scorer& scorer) {
  std::vector<const Property*> chosen;
  const Scope& scope = scorer.scope();
  const Asking asking(scope, subject.offered(), scorer.budget());
  std::size_t number = 0;
  for (const Property& property : all_properties()) {
    const bool has_a_use = std::any_of(property.ops.begin(), property.ops.end(),
                                       [&](Op op) { return asking.has_use_for(op); });
    if (property.promise ? !is_wanted(scope, property) : !has_a_use) continue;
    if (property.promise && !property.can_run(subject, scope.level())) {
      note_missing_helpers(subject, property, scorer.results());
    } else if (options.shard.takes(number++) && options.cases > 0) {
      chosen.push_back(&property);
    }
  }
  return chosen;
}

// `narrowing` are options that take the place of the run's own --only and --role.
std::vector<std::string> check_command(const CheckOptions& options,
                                       const std::vector<std::string>& narrowing) {
  std::vector<std::string> words = {"posewire", "check"};
  append(words, narrowing);
  append(words, options_of(options.run, narrowing));
  return words;
}

std::string again_command(const CheckOptions& options, const Results& results,
                          const Failure& failure) {
  std::vector<std::string> words = check_command(options, options_to_repeat(results, failure));
  append(words, {"--seed", std::to_string(options.seed)});
  if (options.cases != kDefaultCases) append(words, {"--cases", std::to_string(options.cases)});
  if (const std::optional<Shard> shard = shard_holding(failure.example.case_id))
    append(words, {"--exhaustive", "--shard", fmt::format("{}/{}", shard->index, shard->count)});
  append(words, options.subject_words);
  return shell_command(words);
}

void note_settings(const CheckOptions& options, Results& results) {
  results.seed = options.seed;
  results.cases_per_property = options.cases;
  results.shard = options.shard;
  if (options.exhaustive) results.exhaustive.emplace();
}

}  // namespace

std::vector<std::string> options_of(const RunOptions& options,
                                    const std::vector<std::string>& given) {
  const Scope& scope = options.scope;
  const auto is_given = [&](const char* option) {
    return std::count(given.begin(), given.end(), option) > 0;
  };
  std::vector<std::string> words;
  if (!scope.only().empty() && !is_given("--only")) words = {"--only", join(scope.only(), ",")};
  if (scope.role() != Role::both && !is_given("--role"))
    append(words, {"--role", std::string(name_of(scope.role()))});
  const Level level = is_given("--role") ? std::max(scope.level(), Level::wire) : scope.level();
  if (level != Level::exact) append(words, {"--level", std::string(name_of(level))});
  append(words, scope.layout().option);
  if (options.budget != kDefaultBudget) append(words, {"--budget", std::to_string(options.budget)});
  return words;
}

std::vector<std::string> options_to_repeat(const Results& results, const Failure& failure) {
  const Example& example = failure.example;
  // If it depends on what came before, only the same run is sure to repeat it.
  if (!example.op || example.repeats != Repeats::always ||
      (failure.rule == Rule("PRO-1") && !results.is_replay))
    return {};
  const Part asked = part_of(*example.op).value();
  // A decoder's floats can break a rule whose own operation is right.
  bool finds_it = failure.rule.shows_in(asked) || failure.rule.level() == Level::behaviour;
  bool lacks_some = false;
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    if (!failure.rule.shows_in(part)) continue;
    finds_it = finds_it || result.through_receiver || serves(asked, part);
    lacks_some = lacks_some || !result.missing_ops.empty();
  }
  std::vector<std::string> words = {"--only",
                                    std::string(finds_it ? failure.rule.id() : name_of(asked))};
  // Otherwise the command would stay INCOMPLETE after the fix.
  const bool is_half = !results.parts[index_of(asked)].missing_ops.empty() ||
                       (lacks_some && !what_is_lacking(results).empty());
  if (is_half && results.role == Role::both && results.level >= Level::wire)
    append(words,
           {"--role", std::string(name_of(example.op->role() == Role::encoder ? Role::encoder
                                                                              : Role::decoder))});
  return words;
}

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
  const std::vector<std::string_view> lines = split(complaint, "\n");
  judged.judgement.fail("PRO-1", {"between requests", {lines.begin(), lines.end()}});
  return judged;
}

void note_all_cases(Scorer& scorer, const CheckOptions* check) {
  KnownFailures& known = scorer.known();
  if (known.empty()) return;
  const Scope& scope = scorer.scope();
  known.note_case(kEndOfInputId, scope.only().empty());
  const auto note = [&](const std::string& id, Op op, bool is_included, bool is_whole) {
    const auto note_both = [&](const std::string& name, bool runs) {
      known.note_case(name, runs && is_whole);
      known.note_case(name + "/relaid", runs && is_whole);
    };
    note_both(id, is_included && (op != Op("send") || scorer.budget() == kDefaultBudget));
    for (const Op other : Asking::others_for(op))
      note_both(fmt::format("{}/as/{}", id, other.name()), scope.compares(part_of(other).value()));
  };
  for (const VectorCase& each : golden_vectors().cases())
    note(each.id, each.request.op(), scope.compares(part_of(each.request)), true);
  // With other inputs a property may miss what it is listed for.
  const bool has_the_usual_inputs = check != nullptr && check->seed == kDefaultSeed &&
                                    check->cases >= kDefaultCases && scope.layout().is_open();
  for (const Property& property : all_properties()) {
    for (const Op op : property.ops)
      note(property.id(), op, is_wanted(scope, property), has_the_usual_inputs);
  }
  for (const auto& [id, part] : exhaustive_cases())
    known.note_case(id, check != nullptr && check->exhaustive && scope.compares(part));
}

std::vector<NamedRequest> vector_requests(const Asking& asking, const Shard& shard) {
  std::vector<NamedRequest> requests;
  std::size_t number = 0;
  for (const VectorCase& each : golden_vectors().cases()) {
    if (!asking.has_use_for(each.request.op()) || !shard.takes(number++)) continue;
    const std::size_t first = requests.size();
    asking.add(each.id, each.request, requests);
    if (first == requests.size() || requests[first].id != each.id) continue;
    requests[first].cell = each.cell;
    if (each.request.op() != Op("send"))
      requests[first].expected = each.reply;  // that may have another budget
  }
  return requests;
}

void run_vectors(Subject& subject, const Shard& shard, Scorer& scorer) {
  scorer.set_offered(subject.offered());
  run_requests(vector_requests(Asking(scorer.scope(), subject.offered(), scorer.budget()), shard),
               subject, scorer);
}

void run_cases(Subject& codec, const CheckOptions& options, Scorer& scorer) {
  InRole subject(codec, scorer.scope().role());
  if (options.exhaustive) require_exhaustive_applies(subject, scorer.scope());
  Results& results = scorer.results();
  results.codec_name = subject.hello().name;
  results.codec_version = subject.hello().version;
  note_settings(options, results);
  note_all_cases(scorer, &options);

  run_vectors(subject, options.shard, scorer);
  run_properties(properties_to_run(subject, options, scorer), options.seed, options.cases, subject,
                 scorer);
  if (options.exhaustive && !scorer.should_stop()) run_exhaustive(options, scorer);
  if (const auto complaint = scorer.should_stop() ? std::nullopt : subject.finish())
    scorer.add(fault_between_requests(std::string(kEndOfInputId), *complaint, scorer.scope()));
  if (!scorer.should_stop()) scorer.known().note_run(kEndOfInputId, {}, scorer.scope().level());
  for (const std::string& note : subject.notes()) scorer.note(note);
}

Results run_check(Subject& subject, const CheckOptions& options) {
  Scorer scorer(options.run);
  try {
    run_cases(subject, options, scorer);
    InRole in_role(subject, scorer.scope().role());
    scorer.explain_failures(&in_role);
  } catch (const Interrupted&) {
    scorer.results().interrupted = true;
  }
  if (const std::vector<std::string> narrowing = options_for_a_verdict(scorer.results());
      !narrowing.empty()) {
    std::vector<std::string> words = check_command(options, narrowing);
    append(words, options.subject_words);
    scorer.results().advice = shell_command(words);
  }
  return scorer.finish(
      [&](const Failure& failure) { return again_command(options, scorer.results(), failure); });
}

}  // namespace posewire::suite
