// These run over every rule, so that a rule added later is covered too.
#include <fmt/format.h>

#include <concepts>

#include "helpers.hpp"
#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
#include "report/reports.hpp"
#include "results/merge.hpp"
#include "results/verdict.hpp"
#include "run/exhaustive.hpp"
#include "support/random.hpp"

namespace posewire::suite {
namespace {

// Replaces every number by `next()`, and keeps the shape.
template <class Value>
void spoil(Value& value, const std::function<Word()>& next) {
  if constexpr (std::same_as<Value, Pose>) {
    value.count = next() % (kSlots + 1);
    spoil(value.packed, next);
  } else if constexpr (std::same_as<Value, Digest> || std::same_as<Value, FloatBits>) {
    value = {next()};
  } else if constexpr (std::same_as<Value, Lane>) {
    value = {static_cast<int>(1 + next() % 32)};
  } else if constexpr (std::integral<Value>) {
    value = static_cast<Value>(next());
  } else if constexpr (std::is_enum_v<Value>) {
    value = {};
  } else if constexpr (std::same_as<Value, std::string>) {
    value = "nonsense";
  } else if constexpr (requires { value.has_value(); }) {
    if (value) spoil(*value, next);
  } else if constexpr (requires { value.begin(); }) {
    for (auto& each : value) spoil(each, next);
  } else {
    Value::fields(value, [&](std::string_view /*key*/, auto& field) { spoil(field, next); });
  }
}

// It never refuses. Its answers are all zeros, or noise.
LocalSubject::Factory nonsense(bool zeros, const std::function<bool(Op)>& where = {}) {
  return tampered(
      [=, random = std::make_shared<Random>(1)](const Request& request, const Reply& right) {
        if (where && !where(request.op())) return right;
        return request.visit([&]<class T>(const T& /*asked*/) {
          typename T::Result result = right.ok() ? right.of<T>() : typename T::Result();
          spoil(result, [&] { return zeros ? 0 : random->word(); });
          return Reply(result);
        });
      });
}

// At one width, the lowest bit of the first level is wrong.
class NarrowsAmiss : public ReferenceCodec {
 public:
  explicit NarrowsAmiss(int width) : width_(width) {}
  Reply carry_out(const Request& request) override {
    Reply reply = ReferenceCodec::carry_out(request);
    if (request.op() != Op("narrow") || request.as<op::Narrow>()->width.bits() != width_)
      return reply;
    op::Narrow::Result result = reply.of<op::Narrow>();
    for (Word& lane : result.narrowed) lane ^= 4;
    return result;
  }
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override {
    ReferenceCodec::sweep_output(sweep, output);
    if (sweep.of != Swept::narrow || sweep.width != width_) return;
    for (Word& lane : output) lane ^= 4;
  }

 private:
  int width_;
};

Verdict verdict_on(const LocalSubject::Factory& codec, CheckOptions options) {
  options.cases = std::min<std::uint64_t>(options.cases, 20);
  return verdict_of(check_codec(codec, options));
}

Results fails_fast(const LocalSubject::Factory& codec, CheckOptions options) {
  LocalSubject subject(codec);
  options.run.fail_fast = true;
  Scorer scorer(options.run);
  run_cases(subject, options, scorer);
  return scorer.results();
}

const LocalSubject::Factory kReference = [] { return std::make_unique<ReferenceCodec>(); };

}  // namespace

TEST(SlowEveryRule, NonsenseFailsItAtEachLevel) {
  for (const Rule rule : Rule::all()) {
    // Well-formed nonsense does keep the rules that ask only for an answer.
    if (!rule.observable() || rule.is_about_the_adapter()) continue;
    for (const Level level : {Level::behaviour, Level::wire, Level::exact}) {
      if (!rule.applies_at(level)) continue;
      for (const bool zeros : {true, false}) {
        EXPECT_GT(fails_fast(nonsense(zeros), scoped(level, {std::string(rule.id())})).total.failed,
                  0U)
            << rule.id() << " at " << name_of(level) << (zeros ? ", zeros" : ", noise");
      }
    }
  }
}

TEST(SlowEveryRule, EachMutantFailsItsOwnAlone) {
  for (const Mutant& mutant : all_mutants()) {
    const Results results =
        fails_fast([&] { return std::make_unique<VariantCodec>(mutant.variant); },
                   scoped(Level::exact, {std::string(mutant.rule.id())}));
    EXPECT_GT(results.total.failed + results.tally_of(mutant.rule).failed, 0U) << mutant.name;
  }
}

TEST(SlowEveryRule, ShardsMergeToTheSameFailedCases) {
  for (const Part part : kParts) {
    if (part == Part::transport) continue;  // only `live` has it
    CheckOptions options = scoped(Level::exact, {std::string(name_of(part))});
    options.cases = 3;
    const Results whole = check_codec(nonsense(true), options);
    std::vector<Results> shards;
    for (options.shard = {1, 3}; options.shard.index <= 3; ++options.shard.index) {
      const std::string json = json_report(check_codec(nonsense(true), options));
      shards.push_back(read_json_report(TextFile::from_memory("shard", json)));
    }
    const Results merged = merge_shards(shards);
    EXPECT_EQ(verdict_of(merged).exit_status, 1) << name_of(part);
    EXPECT_EQ(merged.total.failed, whole.total.failed) << name_of(part);
    EXPECT_THAT(failed_rules(merged), ::testing::UnorderedElementsAreArray(failed_rules(whole)));
  }
}

TEST(SlowEveryRule, AReplayOfNonsenseFailsItOrJudgesNothing) {
  std::map<Part, std::vector<Exchange>> recordings;
  LocalSubject subject(nonsense(true));
  for (const VectorCase& each : golden_vectors().cases()) {
    if (part_of(each.request.op()))
      recordings[part_of(each.request)].push_back(
          {each.request, subject.ask(each.request), each.reply});
  }
  for (const Rule rule : Rule::all()) {
    if (!rule.observable() || rule.is_about_the_adapter()) continue;
    Scorer scorer({Scope(Level::exact, {std::string(rule.id())})});
    for (const auto& [part, exchanges] : recordings) {
      for (std::size_t i = 0;
           scorer.scope().runs(part) && i < exchanges.size() && scorer.results().total.failed == 0;
           ++i)
        scorer.add(judge_case("line", exchanges[i]));
    }
    const Tally total = scorer.results().total;
    EXPECT_TRUE(total.failed > 0 || total.cases == 0) << rule.id();
  }
}

TEST(SlowEveryRule, VectorsPropertiesAndSweepsBlameTheSameRule) {
  for (const auto& [width, rule] : {std::pair{5, "NAR-1"}, std::pair{10, "NAR-5"}}) {
    const LocalSubject::Factory codec = [bits = width] {
      return std::make_unique<NarrowsAmiss>(bits);
    };
    CheckOptions options = scoped(Level::exact, {"narrowing"});
    const Results results = check_codec(codec, options);
    ASSERT_EQ(failure_groups(results).size(), 1U) << terminal_report(results, false);
    EXPECT_EQ(results.failures[0].rule.id(), rule);
    EXPECT_THAT(results.failures[0].case_ids, Contains(::testing::StartsWith("property/")));
    EXPECT_THAT(results.failures[0].case_ids, Contains(::testing::StartsWith("narrowing/")));

    options.shard = {1, 256};
    options.start_job = [&] { return std::make_unique<LocalSubject>(codec); };
    Scorer swept(options.run);
    swept.results().exhaustive.emplace();
    run_exhaustive(options, swept);
    EXPECT_THAT(failed_rules(swept.finish()), ElementsAre(rule));
  }
}

TEST(Verdicts, BehaviourJudgesSelections) {
  EXPECT_EQ(verdict_on(nonsense(true, [](Op op) { return op == Op("capture"); }),
                       scoped(Level::behaviour))
                .exit_status,
            1);
}

TEST(Verdicts, BehaviourJudgesInputThatIsCutShort) {
  for (const Op op : {Op("decode"), Op("delta_decode")}) {
    const auto exits = tampered([=](const Request& request, const Reply& reply) {
      return request.op() == op && !reply.ok() ? Reply(Status::broken, "it exited") : reply;
    });
    EXPECT_EQ(verdict_on(exits, scoped(Level::behaviour)).exit_status, 1) << op.name();
  }
}

TEST(Verdicts, SayNothingOfALevelThatWasNotJudged) {
  const Verdict verdict = verdict_on(nonsense(true, [](Op op) { return op == Op("widen"); }),
                                     scoped(Level::exact, {"NAR-3"}));
  EXPECT_EQ(verdict.exit_status, 1);
  EXPECT_THAT(verdict.detail, Not(HasSubstr("behaviour")));
}

TEST(Verdicts, ARuleNamedTwiceIsNamedOnce) {
  const Verdict once = verdict_on(kReference, scoped(Level::exact, {"SND-9"}));
  const Verdict twice = verdict_on(kReference, scoped(Level::exact, {"SND-9", "snd-9"}));
  EXPECT_EQ(twice.code, "advisory");
  EXPECT_EQ(twice.detail, once.detail);
}

TEST(Verdicts, TheProtocolsRulesGetOne) {
  EXPECT_EQ(verdict_on(kReference, scoped(Level::exact, {"PRO-1", "PRO-2"})).code, "conforms");
}

}  // namespace posewire::suite
