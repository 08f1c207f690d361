// A game's client: one direction, one layout, floats, one hook, and a socket.
#include "helpers.hpp"
#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
#include "protocol/game_types.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"

namespace posewire::suite {
namespace {

class Client : public ReferenceCodec {
 public:
  Client(std::vector<Op> ops, GameLayout layout)
      : ops_(std::move(ops)), layout_(std::move(layout)) {}
  bool offers(Op op) const override {
    return ops_.empty() || std::count(ops_.begin(), ops_.end(), op) > 0;
  }
  Reply carry_out(const Request& request) override {
    return layout_.admits(request) ? ReferenceCodec::carry_out(request)
                                   : Reply(Status::unsupported);
  }

 private:
  std::vector<Op> ops_;
  GameLayout layout_;
};

CheckOptions as(Role role, const GameLayout& layout = {}, Level level = Level::exact) {
  CheckOptions options{{Scope(level, {}, role, layout)}};
  options.cases = 10;
  options.subject_words = {"--", "./client"};
  return options;
}

Results check_client(const std::vector<Op>& ops, const CheckOptions& options,
                     const GameLayout& layout = {}) {
  return check_codec([&] { return std::make_unique<Client>(ops, layout); }, options);
}

Results check_hook(const Variant& variant, const CheckOptions& options, Op hook = "receive") {
  return check_codec(
      [&] { return std::make_unique<VariantCodec>(variant, VariantCodec::Terms::game, hook); },
      options);
}

const std::vector<Op> kDecoders = {"unpack", "widen", "decode", "delta_decode"};
const GameLayout& one_table() {
  static const GameLayout layout = GameLayout::of("10x4,8x4,6x16", std::nullopt);
  return layout;
}

}  // namespace

TEST(Roles, ADecoderIsToldTheCommandThatGivesItAVerdict) {
  const Verdict both = verdict_of(check_client(kDecoders, as(Role::both)));
  EXPECT_EQ(both.code, "incomplete");
  EXPECT_THAT(both.detail, HasSubstr("posewire check --role decoder -- ./client"));
  const Verdict decoder = verdict_of(check_client(kDecoders, as(Role::decoder)));
  EXPECT_EQ(decoder.code, "conforms");
  EXPECT_THAT(decoder.detail, ContainsRegex("as a decoder.*not judged: encoding"));
  EXPECT_EQ(verdict_of(check_client(kDecoders, as(Role::encoder))).code, "incomplete");
  EXPECT_EQ(verdict_of(check_client({"unpack", "widen", "decode"}, as(Role::decoder))).code,
            "incomplete");
  EXPECT_THAT(error_of([] { as(Role::decoder, {}, Level::behaviour); }),
              HasSubstr("both directions"));
}

TEST(Roles, AReceiverInWordsIsNoWholeDecoder) {
  EXPECT_THAT(verdict_of(check_client({"receive"}, as(Role::decoder))).detail,
              HasSubstr("still needs unpack"));
}

TEST(Roles, AVerdictSaysWhatIsMissing) {
  const Scratch scratch;
  const GameLayout no_poses =
      GameLayout::of(std::nullopt, scratch.write("types", "Game.Health 16o\n"));
  for (const Role role : {Role::both, Role::decoder, Role::encoder})
    EXPECT_EQ(verdict_of(check_client({"type_id"}, as(role, no_poses))).code, "incomplete");
  EXPECT_THAT(verdict_of(check_client({"lanes_decode"}, as(Role::both, no_poses))).detail,
              HasSubstr("check --role decoder"));
  CheckOptions options = as(Role::decoder);
  options.run.scope = Scope(Level::exact, {"transform"}, Role::decoder);
  EXPECT_THAT(verdict_of(check_client({"transform_type"}, options)).detail,
              HasSubstr("not judged: encoding, `transform_decode`"));
}

TEST(SlowLayouts, NothingElseIsAskedAndTheClaimNamesIt) {
  const GameLayout registry = GameLayout::of(
      std::nullopt, source_path("conformance/tests/data/traffic/session.registry.txt"));
  for (const GameLayout& layout : {one_table(), registry}) {
    const Verdict verdict = verdict_of(check_client({}, as(Role::both, layout), layout));
    EXPECT_EQ(verdict.code, "conforms") << verdict.detail;
    EXPECT_THAT(verdict.detail, HasSubstr(layout.label()));
  }
  EXPECT_THAT(failed_rules(check_client(kDecoders, as(Role::decoder), one_table())),
              ElementsAre("PRO-2"));
}

TEST(SlowHooks, AMistakeIsBlamedOnItsOwnChapter) {
  EXPECT_EQ(verdict_of(check_hook({}, as(Role::decoder, one_table()))).code, "conforms");
  for (const auto& [name, hook] : {std::pair{"no-midpoint", Op("receive")},
                                   {"count-unclamped", Op("receive")},
                                   {"position-decoded-by-65536", Op("mixed_receive")}}) {
    const Mutant& mutant = find_mutant(name);
    const Results results = check_hook(mutant.variant, as(Role::decoder, one_table()), hook);
    EXPECT_EQ(results.failures.at(0).rule.id(), mutant.rule.id())
        << terminal_report(results, false);
    EXPECT_THAT(verdict_of(results).detail, Not(HasSubstr("at behaviour")));
    EXPECT_THAT(results.failures[0].example.again, HasSubstr("--role decoder --table"));
  }
}

TEST(SlowHooks, WrongFloatsAreNotTakenForWrongDeltas) {
  const Scratch scratch;
  const GameLayout layout =
      GameLayout::of(std::nullopt, scratch.write("types", "Vixen.Net.Motion.NetworkTransform\n"));
  const Results results = check_hook(find_mutant("position-decoded-by-65536").variant,
                                     as(Role::decoder, layout), "mixed_receive");
  for (const FailureGroup& group : failure_groups(results))
    EXPECT_THAT(std::string(group.lead->rule.id()), ::testing::StartsWith("TRF-"))
        << terminal_report(results, false);
}

TEST(SlowHooks, FloatsAreJudgedAtTheLevelsTolerance) {
  const Variant& in_doubles = find_mutant("binary64").variant;
  EXPECT_EQ(verdict_of(check_hook(in_doubles, as(Role::decoder, one_table(), Level::wire))).code,
            "conforms");
  EXPECT_THAT(failed_rules(check_hook(in_doubles, as(Role::decoder, one_table()))),
              ElementsAre("ROT-13"));
}

TEST(AfterARefusal, BothWaysAreRightButNoOtherRecordIs) {
  const Lanes lanes = {{8}};
  const auto snapshot = [&](Tick tick, const std::vector<std::pair<Entity, Word>>& records) {
    MixedSnapshot made{tick};
    for (const auto& [entity, value] : records)
      made.entries.push_back({entity, 0, std::nullopt, Values{value}});
    return snapshot_bytes({lanes}, made);
  };
  Bytes cut = snapshot(9, {{1, 7}, {2, 7}});
  cut.resize(cut.size() - 2);
  const op::MixedReceive request{
      {{"T", lanes}}, {snapshot(1, {{1, 5}}), cut, snapshot(2, {})}, true};
  const auto rules_broken = [&](std::vector<MixedStep> last) {
    last.insert(last.begin(), {{StepOutcome::applied, {{1, 0, {5}}}}, {StepOutcome::refused}});
    std::vector<std::string> rules;
    const Judgement judgement = judge(request, op::MixedReceive::Result{last});
    for (const Finding& finding : judgement.findings()) rules.emplace_back(finding.rule.id());
    return rules;
  };
  EXPECT_THAT(rules_broken({{StepOutcome::applied, {{1, 0, {5}}}}}),
              IsEmpty());  // the reference's way
  EXPECT_THAT(rules_broken({{StepOutcome::applied, {{1, 0, {7}}}}}), IsEmpty());  // the engine's
  EXPECT_THAT(rules_broken({}), IsEmpty());                                       // it stops
  EXPECT_THAT(rules_broken({{StepOutcome::stale, {{1, 0, {5}}}}}), ElementsAre("MIX-7"));
  EXPECT_THAT(rules_broken({{StepOutcome::applied, {{1, 0, {5}}, {2, 0, {0}}}}}),
              ElementsAre("MIX-7"));
}

TEST(AfterARefusal, AStaleSnapshotIsBlamedOnItOnlyIfItsTickExplainsThat) {
  const auto blamed = [](const Bytes& next) {
    const op::Receive request{{}, {}, {{2, 0, 0, 0}, next}, true};
    const Judgement judgement =
        judge(request, op::Receive::Result{{{StepOutcome::refused}, {StepOutcome::stale}}});
    return std::string(judgement.findings().at(0).rule.id());
  };
  EXPECT_EQ(blamed({2, 0, 0, 0}), "RCV-12");
  EXPECT_EQ(blamed({2, 0, 0, 0, 0}), "RCV-12");
  EXPECT_EQ(blamed({3, 0, 0, 0, 0}), "RCV-2");
}

TEST(AfterARefusal, OneThatStopsConformsAndIsToldWhatItMisses) {
  const auto stops = tampered([](const Request& request, const Reply& reply) {
    const auto* asked = request.as<op::Receive>();
    return asked == nullptr
               ? reply
               : reference_answer(op::Receive{asked->widths, asked->names, asked->snapshots});
  });
  CheckOptions options = scoped(Level::exact, {"receiver"});
  options.cases = 10;
  const Results results = check_codec(stops, options);
  EXPECT_EQ(verdict_of(results).code, "conforms");
  EXPECT_THAT(results.notes, ElementsAre(HasSubstr("RCV-12")));
}

TEST(Socket, LeavesStandardOutputFreeForLogs) {
  const std::string script = source_path("conformance/tests/fixtures/socket_adapter.py");
  const auto check_over = [&](const std::string& port) {
    return run_posewire({"check", "--only", "narrowing", "--cases", "5", "--start-timeout",
                         port == "{port}" ? "30" : "1", "--socket", "--", POSEWIRE_PYTHON, "-B",
                         script, port, source_path("conformance/kits/python")});
  };
  const Ran ran = check_over("{port}");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(ran.errors, HasSubstr("a log line"));
  const Ran lost = check_over("none");
  EXPECT_EQ(lost.status, 2);
  EXPECT_THAT(lost.errors, HasSubstr("must itself connect to {port}"));
}

}  // namespace posewire::suite
