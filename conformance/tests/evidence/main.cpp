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

// What was found of one mutant: each word is counted. One in capitals fails the run.
struct Finding {
  std::vector<std::string> words;
  std::string detail;
};

LocalSubject subject_of(const Mutant& mutant) {
  return LocalSubject([&mutant] { return std::make_unique<VariantCodec>(mutant.variant); });
}

// The mutant's answers on another seed, and on variations, which the diagnosis never saw.
std::vector<Observation> unseen_answers(const Mutant& mutant, Rule rule,
                                        const std::optional<Op>& op) {
  LocalSubject subject = subject_of(mutant);
  const CheckOptions options{{Scope(Level::exact, {std::string(rule.id())})}, kUnseenSeed};
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  Inquiry inquiry(&subject, Level::exact, kDefaultBudget, kUnseenSeed);
  const Evidence::Answers& answers = op ? scorer.evidence().of(*op) : scorer.evidence().of(rule);
  std::vector<Observation> unseen = op ? inquiry.ask_around(answers) : inquiry.try_again(rule);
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
  const std::vector<Observation> unseen =
      unseen_answers(mutant, rule, scorer.patterns().at(rule).op);
  return !unseen.empty() && std::all_of(unseen.begin(), unseen.end(), [&](const Observation& each) {
    return same_answer(codec.answer(each.request), each.reply);
  });
}

const char* outcome_when_hidden(const Mutant& mutant, Scorer& scorer) {
  const Diagnosed diagnosed = diagnosis_of(mutant, scorer.results());
  if (diagnosed == Diagnosed::right) return "hidden: true cause";
  if (diagnosed == Diagnosed::wrong)
    return is_equivalent(mutant, scorer) ? "hidden: true cause, in other words"
                                         : "hidden: UNTRUE CAUSE";
  const Rule rule = scorer.results().failures.at(0).rule;
  Pattern pattern = scorer.patterns().at(rule);
  if (!pattern.says_something()) return "hidden: nothing to say";
  return pattern.test_on(unseen_answers(mutant, rule, pattern.op), Level::exact)
             ? "hidden: true pattern"
             : "hidden: pattern with exceptions";
}

Finding diagnose_mutant(const Mutant& mutant) {
  LocalSubject subject = subject_of(mutant);
  const CheckOptions options;
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  const Results& results = scorer.results();
  if (results.tally_of(mutant.rule).failed == 0) return {{"MISSED"}};

  Finding finding;
  const auto note_causes = [&] {
    for (const Cause& cause : results.causes)
      finding.detail += fmt::format("[{}] ", fmt::join(cause.mistakes, "+"));
  };
  scorer.explain_failures(&subject, mutant.variant);
  const Failure& lead = results.failures.at(0);
  finding.words.emplace_back(outcome_when_hidden(mutant, scorer));
  finding.detail = fmt::format("{}: {} ", lead.rule.id(), lead.pattern);
  note_causes();

  scorer.explain_failures(&subject);
  const Diagnosed listed = diagnosis_of(mutant, results);
  finding.words.emplace_back(listed == Diagnosed::wrong   ? "listed: UNTRUE CAUSE"
                             : listed == Diagnosed::right ? "listed: true cause"
                                                          : "listed: no cause");
  if (listed == Diagnosed::wrong) note_causes();
  return finding;
}

// A seed decides only the properties' cases, and `--only` only leaves cases out. So a mutant that
// fails with fewer cases fails the default check too.
Finding catch_on_every_seed(const Mutant& mutant) {
  const auto is_caught = [&](std::uint64_t seed, std::uint64_t cases) {
    LocalSubject subject = subject_of(mutant);
    const CheckOptions options{
        {Scope(Level::exact, {std::string(mutant.rule.id())}), {}, true}, seed, cases};
    Scorer scorer(options.run);
    run_cases(subject, options, scorer);
    return scorer.results().total.failed + scorer.results().tally_of(mutant.rule).failed > 0;
  };
  if (is_caught(1, 0)) return {{"caught by the vectors"}};
  std::vector<std::uint64_t> missed;
  for (std::uint64_t seed = 1; seed <= kSeeds; ++seed) {
    if (!is_caught(seed, kDefaultCases)) missed.push_back(seed);
  }
  if (missed.empty()) return {{"caught on every seed"}};
  return {{"MISSED ON A SEED"}, fmt::format("{}", fmt::join(missed, " "))};
}

std::map<std::string, std::size_t> count_over(const std::vector<Mutant>& mutants,
                                              Finding (*measure)(const Mutant&)) {
  std::map<std::string, std::size_t> counts;
  std::atomic<std::size_t> next = 0;
  std::mutex printing;
  std::vector<std::thread> jobs(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread& job : jobs) {
    job = std::thread([&] {
      for (std::size_t i = next++; i < mutants.size(); i = next++) {
        const Finding finding = measure(mutants[i]);
        const std::scoped_lock lock(printing);
        for (const std::string& word : finding.words) ++counts[word];
        fmt::print("{} | {} | {}\n", mutants[i].name, fmt::join(finding.words, " | "),
                   finding.detail);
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
  for (const auto& [word, count] : counts) {
    fmt::print("{:5}  {}\n", count, word);
    holds = holds && word.back() >= 'a';
    told_the_truth += word.starts_with("hidden: true") ? count : 0;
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
