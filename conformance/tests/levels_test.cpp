#include <cmath>

#include "helpers.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/to_json.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"
#include "support/digest.hpp"

namespace posewire::suite {
namespace {

class Offering : public ReferenceCodec {
 public:
  explicit Offering(std::function<bool(Op)> offered) : offered_(std::move(offered)) {}
  bool offers(Op op) const override { return offered_(op); }

 private:
  std::function<bool(Op)> offered_;
};

Results check_offering(const std::function<bool(Op)>& offered, CheckOptions options) {
  options.cases = 20;
  return check_codec([&] { return std::make_unique<Offering>(offered); }, options);
}

// The level of the rule that a reply breaks; nothing if it breaks none.
std::optional<Level> level_broken(const Request& request, const Reply& reply) {
  const Judgement judgement = judge(request, reply);
  return judgement.findings().empty() ? std::nullopt
                                      : std::optional(judgement.findings()[0].rule.level());
}

}  // namespace

TEST(SlowLevels, AFormatOfItsOwnPassesBehaviourAndFailsWire) {
  EXPECT_EQ(verdict_of(check_mutant("own-format", scoped(Level::behaviour))).code, "conforms");
  const Verdict wire = verdict_of(check_mutant("own-format", scoped(Level::wire)));
  EXPECT_EQ(wire.code, "fails");
  EXPECT_THAT(wire.detail, HasSubstr("nothing failed at behaviour"));
}

TEST(SlowLevels, OtherDialectsKeepThePromisesUnlessTheyTruncate) {
  for (const std::string name : {"dialect-unity-netcode", "dialect-fishnet", "dialect-mirage",
                                 "dialect-playcanvas", "no-normalise"}) {
    EXPECT_THAT(
        failed_rules(check_mutant(name, scoped(Level::behaviour, {"rotation", "narrowing"}))),
        IsEmpty())
        << name;
  }
  EXPECT_THAT(failed_rules(check_mutant("dialect-mirror", scoped(Level::behaviour, {"rotation"}))),
              ElementsAre("ROT-14"));
}

TEST(SlowLevels, OtherArithmeticPassesWireAndFailsExact) {
  for (const std::string name :
       {"binary64", "fused", "quantise-binary32", "ties-to-last", "nan-to-identity"}) {
    const std::vector<std::string> only = name == "binary64"
                                              ? std::vector<std::string>()
                                              : std::vector<std::string>{"rotation", "selection"};
    EXPECT_THAT(failed_rules(check_mutant(name, scoped(Level::wire, only))), IsEmpty()) << name;
    EXPECT_THAT(verdict_of(check_mutant(name, scoped(Level::exact, only))).detail,
                HasSubstr("nothing failed at wire"))
        << name;
  }
}

TEST(Levels, TheWireToleranceEndsWhereTheSpecSays) {
  const auto one_level_up = [](double below_boundary) {
    const auto x = static_cast<float>((600.5 - below_boundary) * 2 * kRange / kTopLevel - kRange);
    const Quaternion q = {x, 0, 0, std::sqrt(1 - x * x)};
    return level_broken(op::Pack{{to_bits(q)}}, op::Pack::Result{{pack(q) + 4}});
  };
  EXPECT_EQ(one_level_up(0.0009), Level::exact);
  EXPECT_EQ(one_level_up(0.0011), Level::wire);

  const auto drops_the_smaller = [](float gap) {
    return level_broken(
        op::Pack{{to_bits(Quaternion{0.5F + gap, 0.5F, 0.49F, 0.5F - 0.49F * 0.01F / 0.5F})}},
        op::Pack::Result{{pack({0.5F, 0.5F + gap, 0.49F, 0.5F - 0.49F * 0.01F / 0.5F})}});
  };
  EXPECT_EQ(drops_the_smaller(8e-7F), Level::exact);
  EXPECT_EQ(drops_the_smaller(1.3e-6F), Level::wire);

  const auto unpacked_off_by = [](Word word, float error) {
    Quaternion q = unpack(word);
    q[0] += error;
    return level_broken(op::Unpack{{word}}, op::Unpack::Result{{to_bits(q)}});
  };
  EXPECT_EQ(unpacked_off_by(0xE44BEA83, 0.9e-6F), Level::exact);
  EXPECT_EQ(unpacked_off_by(0xE44BEA83, 1.1e-6F), Level::wire);
  EXPECT_EQ(unpacked_off_by(0xFFFFFFFF, 0.9e-3F), Level::exact);
  EXPECT_EQ(unpacked_off_by(0xFFFFFFFF, 1.1e-3F), Level::wire);
  EXPECT_EQ(unpacked_off_by(0xFFFFFFFF, NAN), Level::wire);
}

TEST(Scopes, PackAndUnpackAloneCanBeCheckedButAreNotACodec) {
  const auto rotation = [](Op op) { return op == Op("pack") || op == Op("unpack"); };
  for (const Level level : {Level::behaviour, Level::exact}) {
    const Verdict verdict = verdict_of(check_offering(rotation, scoped(level, {"rotation"})));
    EXPECT_EQ(verdict.code, "conforms");
    EXPECT_THAT(verdict.detail, HasSubstr("for rotation only"));
    EXPECT_EQ(verdict_of(check_offering(rotation, scoped(level))).code, "incomplete");
  }
}

TEST(Scopes, TheCoreAlonePassesWithTheRestShownAsNotOffered) {
  const auto core = [](Op op) { return op <= Op("delta_decode"); };
  const Results results = check_offering(core, {});
  EXPECT_THAT(verdict_of(results).detail, ContainsRegex("^at level exact: core \\("));
  EXPECT_THAT(terminal_report(results, false),
              ContainsRegex("sender +not offered, optional: send"));
  EXPECT_EQ(verdict_of(check_offering(core, scoped(Level::exact, {"sender"}))).code, "incomplete");
}

TEST(Scopes, AtBehaviourAPartNeedsTheOperationsThatMakeItsInputs) {
  const auto records = [](Op op) { return op == Op("encode") || op == Op("decode"); };
  EXPECT_EQ(verdict_of(check_offering(records, scoped(Level::wire, {"record"}))).code, "conforms");
  EXPECT_EQ(verdict_of(check_offering(records, scoped(Level::behaviour, {"record"}))).code,
            "incomplete");
}

TEST(Scopes, TableAndIdentityAreJudgedApartThoughOneReplyHoldsBoth) {
  EXPECT_THAT(failed_rules(check_mutant("suffix-lower-case", scoped(Level::exact, {"table"}))),
              IsEmpty());
  EXPECT_THAT(failed_rules(check_mutant("suffix-lower-case", scoped(Level::exact, {"idn-2"}))),
              ElementsAre("IDN-2"));
}

TEST(SlowScopes, EveryObservableRuleCanBeCheckedAlone) {
  for (const Rule rule : Rule::all()) {
    if (!rule.observable()) continue;
    CheckOptions options = scoped(Level::exact, {std::string(rule.id())});
    options.cases = 1;
    const Results results = check_codec([] { return std::make_unique<ReferenceCodec>(); }, options);
    EXPECT_EQ(verdict_of(results).code, rule.is_advisory() ? "advisory" : "conforms") << rule.id();
    EXPECT_GT(results.tally_of(rule).cases, 0U) << rule.id();
  }
}

TEST(Scopes, AMistypedOrUncheckableNameIsAnError) {
  EXPECT_THAT(error_of([] { Scope(Level::exact, {"rotaton"}); }),
              HasSubstr("did you mean rotation?"));
  EXPECT_THAT(error_of([] { Scope(Level::exact, {"NAR3"}); }), HasSubstr("did you mean NAR-3?"));
  EXPECT_THAT(error_of([] { Scope(Level::exact, {"widen"}); }),
              HasSubstr("did you mean narrowing?"));
  EXPECT_THAT(error_of([] { Scope(Level::wire, {"ROT-9"}); }),
              HasSubstr("not checked at level wire"));
  EXPECT_THAT(error_of([] { Scope(Level::exact, {"SEL-9"}); }), HasSubstr("no operation can show"));
}

TEST(Properties, AFailureShrinksToASmallestTableAndPose) {
  const Results results =
      check_mutant("flags-every-lane-at-width-7", scoped(Level::behaviour, {"DEL-7"}));
  ASSERT_EQ(results.failures.size(), 1U);
  const Example& example = results.failures[0].example;
  EXPECT_THAT(example.message.where, HasSubstr("table 7,"));
  EXPECT_THAT(example.requests[0],
              HasSubstr(R"("quaternions":[[0,0,0,1065353216],[0,0,0,1065353216]])"));
}

TEST(Properties, AWrongAnswerCountsEvenIfItDoesNotComeAgain) {
  int calls = 0;
  const auto wrong_once = tampered([&](const Request& request, Reply reply) {
    if (request.op() != Op("type_id") || ++calls != 100) return reply;
    return Reply(op::TypeId::Result{reply.of<op::TypeId>().type_id + 1});
  });
  const Results results = check_codec(wrong_once, scoped(Level::exact, {"identity"}));
  ASSERT_THAT(failed_rules(results), ElementsAre("IDN-3"));
  EXPECT_THAT(results.failures[0].example.case_id, HasSubstr("property/"));
  EXPECT_EQ(results.failures[0].example.repeats, Repeats::not_again);
}

// `./dev matrix` runs this under each compiler. The digest changes whenever a property does.
TEST(SlowProperties, ASeedGivesTheSameRequestsFromEveryCompiler) {
  Xxh3 requests;
  CheckOptions options;
  options.seed = 5;
  check_codec(tampered([&](const Request& request, Reply reply) {
                requests.add(recording_line(request, {Status::refused}));
                return reply;
              }),
              options);
  EXPECT_EQ(requests.value(), 15486963931358087517U);
}

TEST(SlowProperties, TheSeedDecidesTheInputs) {
  const auto failures_with = [](std::uint64_t seed) {
    CheckOptions options = scoped(Level::behaviour, {"ROT-14"});
    options.seed = seed;
    options.cases = 1000;
    return check_mutant("truncates", options).total.failed;
  };
  EXPECT_EQ(failures_with(5), failures_with(5));
  EXPECT_NE(failures_with(5), failures_with(6));
}

}  // namespace posewire::suite
