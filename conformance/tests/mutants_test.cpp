#include <set>

#include "helpers.hpp"
#include "mutant_options.hpp"
#include "mutant_truth.hpp"
#include "mutants/variant_codec.hpp"
#include "results/verdict.hpp"

namespace posewire::suite {

TEST(SlowMutants, WithNoMistakeTheVariantCodecConforms) {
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

// `./dev evidence options` tries every mutant under every option.
TEST(SlowMutants, NoOptionTurnsAFaultThatCanShowIntoAPass) {
  constexpr std::size_t kOneIn = 37;
  const std::vector<OptionsTried> all_options = options_tried();
  std::size_t number = 0;
  int tried = 0;
  for (const Mutant& mutant : all_mutants()) {
    const bool once_got_by = mutant.name == "sender-starves-tail" ||
                             mutant.name == "sender-gives-up" ||
                             mutant.name == "transform-rotation-nan";
    for (const OptionsTried& options : all_options) {
      const bool is_its_option =
          options.budget != kDefaultBudget || options.level == Level::behaviour;
      if (++number % kOneIn != 0 && !(once_got_by && is_its_option)) continue;
      if (!can_show(mutant, operations_at_fault(mutant), options)) continue;
      EXPECT_TRUE(is_caught(mutant, options)) << mutant.name << ", " << options.name;
      ++tried;
    }
  }
  EXPECT_GT(tried, 40);
}

}  // namespace posewire::suite
