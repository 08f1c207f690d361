#include <fmt/format.h>

#include <set>

#include "helpers.hpp"
#include "mutants/variant_codec.hpp"
#include "results/verdict.hpp"

namespace posewire::suite {
namespace {

enum class Diagnosed { right, silent, wrong };

// Right if the report leads with a cause, and every cause names one of the mutant's mistakes.
Diagnosed diagnosis_of(const Mutant& mutant, const Results& results) {
  std::set<std::string> truths;
  for (const Mistake& mistake : mutant.variant)
    truths.insert(mistake.quirk.info().kind == QuirkKind::stateful ? "state-leak" : mistake.name());
  for (const Failure& failure : results.failures) {
    if (!failure.cause) continue;
    const std::vector<std::string>& named = results.causes[*failure.cause].mistakes;
    if (std::none_of(named.begin(), named.end(),
                     [&](const std::string& name) { return truths.contains(name); }))
      return Diagnosed::wrong;
  }
  return !results.failures.empty() && failure_groups(results)[0].lead->cause ? Diagnosed::right
                                                                             : Diagnosed::silent;
}

bool vectors_catch(const Mutant& mutant) {
  LocalSubject subject([&] { return std::make_unique<VariantCodec>(mutant.variant); });
  Scorer scorer({Scope(), {}, true});
  run_vectors(subject, {}, scorer);
  return scorer.results().total.failed > 0 || scorer.results().tally_of(mutant.rule).failed > 0;
}

}  // namespace

TEST(Mutants, WithNoMistakeTheVariantCodecConforms) {
  const Results results = check_codec([] { return std::make_unique<VariantCodec>(Variant()); });
  EXPECT_THAT(failed_rules(results), IsEmpty());
  EXPECT_EQ(verdict_of(results).code, "conforms");
}

TEST(Mutants, EveryRuleThatTheProtocolCanShowHasOne) {
  std::set<Rule> aimed_at;
  for (const Mutant& mutant : all_mutants()) aimed_at.insert(mutant.rule);
  for (const Rule rule : Rule::all())
    EXPECT_EQ(aimed_at.contains(rule), rule.observable()) << rule.id();
}

TEST(SlowMutants, TheVectorsAloneCatchEveryStatelessOne) {
  for (const Mutant& mutant : all_mutants()) {
    if (mutant.variant[0].quirk.info().kind != QuirkKind::stateless) continue;
    EXPECT_TRUE(vectors_catch(mutant)) << mutant.name;
  }
}

// In shares, so that they can run side by side.
constexpr int kMutantShares = 4;
class SlowMutantShare : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(, SlowMutantShare, ::testing::Range(0, kMutantShares));

TEST_P(SlowMutantShare, EachFailsOnItsRuleAndNoneGetsAWrongCause) {
  std::size_t tried = 0;
  std::size_t right = 0;
  std::vector<std::string> silent;
  for (std::size_t i = GetParam(); i < all_mutants().size(); i += kMutantShares, ++tried) {
    const Mutant& mutant = all_mutants()[i];
    const Results results = check_mutant(mutant.name);
    EXPECT_THAT(failed_rules(results), Contains(mutant.rule.id())) << mutant.name;
    EXPECT_EQ(verdict_of(results).exit_status, mutant.rule.is_advisory() ? 0 : 1) << mutant.name;
    const Diagnosed diagnosed = diagnosis_of(mutant, results);
    std::vector<std::string> causes;
    for (const Cause& cause : results.causes) causes.push_back(join(cause.mistakes, "+"));
    EXPECT_NE(diagnosed, Diagnosed::wrong)
        << mutant.name << " was diagnosed as " << join(causes, ", ");
    right += diagnosed == Diagnosed::right ? 1 : 0;
    if (diagnosed == Diagnosed::silent) silent.push_back(mutant.name);
  }
  fmt::print("{} mutants, {} with the right cause; none for: {}\n", tried, right,
             join(silent, ", "));
  EXPECT_GE(right * 100, tried * 80);
}

}  // namespace posewire::suite
