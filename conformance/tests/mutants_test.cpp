#include <set>

#include "helpers.hpp"
#include "mutant_truth.hpp"
#include "mutants/variant_codec.hpp"
#include "results/verdict.hpp"

namespace posewire::suite {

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

// `./dev evidence` does this for every mutant, and with each hidden from the catalogue.
TEST(SlowMutants, OneOfEachChapterFailsOnItsRuleAndGetsItsCause) {
  std::set<std::string> chapters;
  for (const Mutant& mutant : all_mutants()) {
    if (!chapters.insert(mutant.rule.chapter_file()).second || mutant.rule.is_of_the_protocol())
      continue;
    CheckOptions options;
    options.cases = 20;
    const Results results = check_mutant(mutant.name, options);
    EXPECT_EQ(results.failures.at(0).rule.id(), mutant.rule.id()) << mutant.name;
    EXPECT_EQ(diagnosis_of(mutant, results), Diagnosed::right) << mutant.name;
  }
}

}  // namespace posewire::suite
