// Measures how well the suite catches and explains its mutants: the figures of docs/evidence.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <mutex>
#include <thread>

#include "../mutant_truth.hpp"
#include "mutants/variant_codec.hpp"
#include "run/check.hpp"

namespace posewire::suite {
namespace {

constexpr std::uint64_t kSeeds = 20;
constexpr std::uint64_t kUnseenSeed = 77;

struct Outcome {
  std::string_view label;
  bool fails_the_run = false;
  bool tells_the_truth = false;
  auto operator<=>(const Outcome&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What was measured of one mutant: each outcome is counted.
struct Measured {
  std::vector<Outcome> outcomes;
  std::string detail;
};

LocalSubject subject_of(const Mutant& mutant) {
  return LocalSubject([&mutant] { return std::make_unique<VariantCodec>(mutant.variant); });
}

// The mutant's answers on another seed, and on variations, which the diagnosis never saw.
std::vector<JudgedExchange> unseen_answers(const Mutant& mutant, Rule rule,
                                           const std::optional<Op>& op) {
  LocalSubject subject = subject_of(mutant);
  const CheckOptions options{{Scope(Level::exact, {std::string(rule.id())})}, kUnseenSeed};
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  Inquiry inquiry(&subject, Level::exact, kDefaultBudget, kUnseenSeed);
  const Evidence::Answers& answers = op ? scorer.evidence().of(*op) : scorer.evidence().of(rule);
  std::vector<JudgedExchange> unseen = op ? inquiry.ask_around(answers) : inquiry.try_again(rule);
  unseen.insert(unseen.end(), answers.wrong.begin(), answers.wrong.end());
  unseen.insert(unseen.end(), answers.right.begin(), answers.right.end());
  return unseen;
}

// Whether the one cause that was named is the mutant's mistake in other words.
bool is_equivalent(const Mutant& mutant, Scorer& scorer) {
  const Results& results = scorer.results();
  if (results.causes.size() != 1 || !results.failures[0].cause) return false;
  Variant named;
  const std::vector<std::string>& names = results.causes[0].mistakes;
  for (const Quirk quirk : Quirk::all()) {
    std::vector<Mistake> forms = {{quirk}};
    for (int at = 0; at <= kSlots; ++at)
      forms.insert(forms.end(),
                   {{quirk, {.width = at}}, {quirk, {.slot = at}}, {quirk, {.list_length = at}}});
    std::copy_if(forms.begin(), forms.end(), std::back_inserter(named), [&](const Mistake& each) {
      return std::find(names.begin(), names.end(), each.name()) != names.end();
    });
  }
  VariantCodec codec(named);
  const Rule rule = results.failures[0].rule;
  const std::vector<JudgedExchange> unseen =
      unseen_answers(mutant, rule, scorer.patterns().at(rule).op);
  return !unseen.empty() &&
         std::all_of(unseen.begin(), unseen.end(), [&](const JudgedExchange& each) {
           return same_answer(codec.answer(each.request), each.reply);
         });
}

Outcome outcome_when_hidden(const Mutant& mutant, Scorer& scorer) {
  const Diagnosed diagnosed = diagnosis_of(mutant, scorer.results());
  if (diagnosed == Diagnosed::right)
    return Outcome{.label = "hidden: true cause", .tells_the_truth = true};
  if (diagnosed == Diagnosed::wrong)
    return is_equivalent(mutant, scorer)
               ? Outcome{.label = "hidden: true cause, in other words", .tells_the_truth = true}
               : Outcome{.label = "hidden: untrue cause", .fails_the_run = true};
  const Rule rule = scorer.results().failures.at(0).rule;
  Pattern pattern = scorer.patterns().at(rule);
  if (!pattern.says_something()) return Outcome{"hidden: nothing to say"};
  return pattern.test_on(unseen_answers(mutant, rule, pattern.op), Level::exact)
             ? Outcome{.label = "hidden: true pattern", .tells_the_truth = true}
             : Outcome{"hidden: pattern with exceptions"};
}

Measured diagnose_mutant(const Mutant& mutant) {
  LocalSubject subject = subject_of(mutant);
  const CheckOptions options;
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  const Results& results = scorer.results();
  if (results.tally_of(mutant.rule).failed == 0)
    return {{Outcome{.label = "missed", .fails_the_run = true}}};

  Measured measured;
  const auto note_causes = [&] {
    for (const Cause& cause : results.causes)
      measured.detail += fmt::format("[{}] ", fmt::join(cause.mistakes, "+"));
  };
  scorer.explain_failures(&subject, mutant.variant);
  const Failure& lead = results.failures.at(0);
  measured.outcomes.emplace_back(outcome_when_hidden(mutant, scorer));
  measured.detail = fmt::format("{}: {} ", lead.rule.id(), lead.pattern);
  note_causes();

  scorer.explain_failures(&subject);
  const Diagnosed listed = diagnosis_of(mutant, results);
  measured.outcomes.emplace_back(
      listed == Diagnosed::wrong   ? Outcome{.label = "listed: untrue cause", .fails_the_run = true}
      : listed == Diagnosed::right ? Outcome{"listed: true cause"}
                                   : Outcome{"listed: no cause"});
  if (listed == Diagnosed::wrong) note_causes();
  return measured;
}

// A seed decides only the properties' cases, and `--only` only leaves cases out. So a mutant that
// fails with fewer cases fails the default check too.
Measured catch_on_every_seed(const Mutant& mutant) {
  const auto is_caught = [&](std::uint64_t seed, std::uint64_t cases) {
    LocalSubject subject = subject_of(mutant);
    const CheckOptions options{
        {Scope(Level::exact, {std::string(mutant.rule.id())}), {}, true}, seed, cases};
    Scorer scorer(options.run);
    run_cases(subject, options, scorer);
    return scorer.results().total.failed + scorer.results().tally_of(mutant.rule).failed > 0;
  };
  if (is_caught(1, 0)) return {{Outcome{"caught by the vectors"}}};
  std::vector<std::uint64_t> missed;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    if (!is_caught(seed, kDefaultCases)) missed.push_back(seed);
  }
  if (missed.empty()) return {{Outcome{"caught on every seed"}}};
  return {{Outcome{.label = "missed on a seed", .fails_the_run = true}},
          fmt::format("{}", fmt::join(missed, " "))};
}

std::map<Outcome, std::size_t> count_over(const std::vector<Mutant>& mutants,
                                          Measured (*measure)(const Mutant&)) {
  std::map<Outcome, std::size_t> counts;
  std::atomic<std::size_t> next = 0;
  std::mutex printing;
  std::vector<std::thread> jobs(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread& job : jobs) {
    job = std::thread([&] {
      for (std::size_t i = next++; i < mutants.size(); i = next++) {
        const Measured measured = measure(mutants[i]);
        const std::scoped_lock lock(printing);
        std::vector<std::string_view> labels;
        for (const Outcome& outcome : measured.outcomes) {
          ++counts[outcome];
          labels.push_back(outcome.label);
        }
        fmt::print("{} | {} | {}\n", mutants[i].name, fmt::join(labels, " | "), measured.detail);
        std::fflush(stdout);
      }
    });
  }
  for (std::thread& job : jobs) job.join();
  return counts;
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.empty() || (arguments[0] != "causes" && arguments[0] != "seeds")) {
    fmt::print(stderr, "usage: posewire-evidence causes|seeds [MUTANT...]\n");
    return 2;
  }
  std::vector<Mutant> mutants = arguments.size() == 1 ? all_mutants() : std::vector<Mutant>();
  for (std::size_t i = 1; i < arguments.size(); ++i) mutants.push_back(find_mutant(arguments[i]));
  const bool causes = arguments[0] == "causes";
  const auto counts = count_over(mutants, causes ? diagnose_mutant : catch_on_every_seed);

  bool holds = true;
  std::size_t told_the_truth = 0;
  fmt::print("\nof {} mutants:\n", mutants.size());
  for (const auto& [outcome, count] : counts) {
    fmt::print("{:5}  {}\n", count, outcome.label);
    holds = holds && !outcome.fails_the_run;
    told_the_truth += outcome.tells_the_truth ? count : 0;
  }
  if (causes && arguments.size() == 1) holds = holds && told_the_truth * 5 >= mutants.size() * 4;
  return holds ? 0 : 1;
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) try {
  return posewire::suite::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
