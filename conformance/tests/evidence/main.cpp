// Measures how well the suite catches and explains its mutants: the figures of docs/evidence.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <mutex>
#include <thread>

#include "../mutant_options.hpp"
#include "../mutant_truth.hpp"
#include "adapter/from_json.hpp"
#include "mutants/variant_codec.hpp"
#include "run/check.hpp"

namespace posewire::suite {
namespace {

constexpr std::uint64_t kSeeds = 20;
constexpr std::uint64_t kUnseenSeed = 77;

struct Outcome {
  std::string_view label;
  bool fails_the_run = false;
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

// Whether each neighbour holds when it is sent alone to a fresh codec.
bool do_neighbours_hold(const Mutant& mutant, const Results& results) {
  JsonParser parser;
  for (const Failure& failure : results.failures) {
    for (const Neighbour& neighbour : failure.neighbours) {
      const Request request = read_request(parser.parse(neighbour.request)).value();
      const Judgement judgement = judge(subject_of(mutant).exchange(request));
      if (neighbour.passes == (judgement.fails_at(Level::exact) || judgement.broke(failure.rule)))
        return false;
    }
  }
  return true;
}

class Compared : public VariantCodec {
 public:
  Compared(const Variant& variant, Codec& twin, Op op, bool& is_the_same)
      : VariantCodec(variant), twin_(twin), op_(op), is_the_same_(is_the_same) {}
  Reply carry_out(const Request& request) override {
    Reply reply = VariantCodec::carry_out(request);
    if (request.op() == op_)
      is_the_same_ = is_the_same_ && same_answer(reply, twin_.carry_out(request));
    return reply;
  }

 private:
  Codec& twin_;
  Op op_;  // a cause is named for one operation
  bool& is_the_same_;
};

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
  // On another seed, and so on requests that the diagnosis never saw.
  VariantCodec twin(named);
  bool is_the_same = true;
  LocalSubject both([&] {
    return std::make_unique<Compared>(mutant.variant, twin, results.failures[0].example.op.value(),
                                      is_the_same);
  });
  const CheckOptions options{{Scope(Level::exact, {std::string(results.failures[0].rule.id())})},
                             kUnseenSeed};
  Scorer unseen(options.run);
  run_cases(both, options, unseen);
  return is_the_same;
}

std::vector<Outcome> outcomes_when_hidden(const Mutant& mutant, Scorer& scorer) {
  const Results& results = scorer.results();
  const std::vector<Neighbour>& neighbours = results.failures.at(0).neighbours;
  const bool has_one = std::any_of(neighbours.begin(), neighbours.end(),
                                   [](const Neighbour& each) { return each.passes; });
  std::vector<Outcome> outcomes = {
      {has_one ? "hidden: a neighbour passes" : "hidden: no neighbour passes"}};
  if (!do_neighbours_hold(mutant, results)) outcomes.push_back({"hidden: untrue neighbour", true});
  if (diagnosis_of(mutant, results) == Diagnosed::wrong) {
    outcomes.push_back(is_equivalent(mutant, scorer) ? Outcome{"hidden: true cause, in other words"}
                                                     : Outcome{"hidden: untrue cause", true});
  }
  return outcomes;
}

Measured diagnose_mutant(const Mutant& mutant) {
  LocalSubject subject = subject_of(mutant);
  // The whole check takes five times as long, and only adds failures that follow from these.
  std::vector<std::string> parts;
  for (const Op op : operations_at_fault(mutant)) {
    if (parts.empty() || mutant.rule.shows_in(part_of(op).value()))
      parts.emplace_back(op.part_name());
  }
  if (parts.size() > 2) parts.resize(2);
  const CheckOptions options{{Scope(Level::exact, mutant.rule.level() == Level::behaviour
                                                      ? std::vector{std::string(mutant.rule.id())}
                                                      : parts)}};
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  const Results& results = scorer.results();
  if (results.total.failed + results.tally_of(mutant.rule).failed == 0)
    return {{Outcome{.label = "missed", .fails_the_run = true}}};

  Measured measured;
  const auto note_causes = [&] {
    for (const Cause& cause : results.causes)
      measured.detail += fmt::format("[{}] ", fmt::join(cause.mistakes, "+"));
  };
  scorer.explain_failures(&subject, mutant.variant);
  const Failure& lead = results.failures.at(0);
  measured.outcomes = outcomes_when_hidden(mutant, scorer);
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

Measured catch_under_each_option(const Mutant& mutant) {
  const std::vector<Op> at_fault = operations_at_fault(mutant);
  Measured measured;
  for (const OptionsTried& options : options_tried()) {
    if (!can_show(mutant, at_fault, options)) continue;
    const bool caught = is_caught(mutant, options);
    measured.outcomes.push_back(caught ? Outcome{"caught"} : Outcome{"missed", true});
    if (!caught) measured.detail += '[' + options.name + "] ";
  }
  return measured;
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
  const std::map<std::string, Measured (*)(const Mutant&)> measures = {
      {"causes", diagnose_mutant},
      {"options", catch_under_each_option},
      {"seeds", catch_on_every_seed}};
  if (arguments.empty() || !measures.contains(arguments[0])) {
    fmt::print(stderr, "usage: posewire-evidence causes|options|seeds [MUTANT...]\n");
    return 2;
  }
  std::vector<Mutant> mutants = arguments.size() == 1 ? all_mutants() : std::vector<Mutant>();
  for (std::size_t i = 1; i < arguments.size(); ++i) mutants.push_back(find_mutant(arguments[i]));
  const auto counts = count_over(mutants, measures.at(arguments[0]));

  bool holds = true;
  fmt::print("\nof {} mutants:\n", mutants.size());
  for (const auto& [outcome, count] : counts) {
    fmt::print("{:5}  {}\n", count, outcome.label);
    holds = holds && !outcome.fails_the_run;
  }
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
