#include "adapter/from_json.hpp"
#include "cases/snapshot_writer.hpp"
#include "helpers.hpp"
#include "judges/judge.hpp"
#include "report/reports.hpp"

namespace posewire::suite {
namespace {

CheckOptions briefly(const std::string& only) {
  CheckOptions options = scoped(Level::exact, {only});
  options.cases = 20;
  return options;
}

// Each neighbour is first sent again, alone.
Failure first_failure(const LocalSubject::Factory& codec, const std::string& only) {
  Failure failure = check_codec(codec, briefly(only)).failures.at(0);
  JsonParser parser;
  for (const Neighbour& each : failure.neighbours) {
    const Request request = read_request(parser.parse(each.request)).value();
    EXPECT_EQ(judge(LocalSubject(codec).exchange(request)).findings().empty(), each.passes)
        << each.change;
  }
  return failure;
}

}  // namespace

TEST(Experiments, FindTheEdgeOfADifference) {
  const auto sends_it_whole = tampered([](const Request& request, const Reply& reply) -> Reply {
    const auto* asked = request.as<op::LanesEncode>();
    if (asked == nullptr || !reply.ok()) return reply;
    const Lanes& lanes = asked->lanes;
    const Values before = *parse_values(lanes, asked->baseline);
    const Values after = *parse_values(lanes, asked->current);
    Changes changes = make_changes(lanes, before, after);
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      if (std::int64_t{after[i]} - before[i] == -32768) changes[i] = Change{after[i]};
    }
    return op::LanesEncode::Result{changes_bytes(lanes, changes),
                                   static_cast<Word>(changes_bits(lanes, changes))};
  });
  const Failure failure = first_failure(sends_it_whole, "lanes");
  EXPECT_THAT(
      failure.pattern,
      ContainsRegex("^right when the difference of lane 0 is -3276[79], wrong when it is -32768"));
  EXPECT_THAT(failure.pattern, ContainsRegex("still wrong when .*the number of lanes is 9"));
  EXPECT_TRUE(failure.neighbours.at(0).passes);
}

TEST(Experiments, SayWhatAWrongValueFollows) {
  const auto copies_y = tampered([](const Request& request, const Reply& reply) -> Reply {
    const auto* asked = request.as<op::TransformDecode>();
    if (asked == nullptr || !reply.ok() || !asked->held || asked->axes.has_position(2))
      return reply;
    op::TransformDecode::Result result = reply.of<op::TransformDecode>();
    result.transform.position[2] = asked->held->position[1];
    return result;
  });
  EXPECT_THAT(first_failure(copies_y, "transform").pattern,
              HasSubstr("your position z is the held position y, and changes with it"));
}

TEST(Experiments, ReachEveryReportAndTheHtmlMarksTheBitsThatDiffer) {
  const auto one_low = tampered([](const Request& request, const Reply& reply) -> Reply {
    const auto* asked = request.as<op::Widen>();
    if (asked == nullptr || asked->width.bits() < 7 || asked->width.bits() > 9) return reply;
    op::Widen::Result result = reply.of<op::Widen>();
    for (Word& word : result.packed) word -= 1 << 12;
    return result;
  });
  const Results results = check_codec(one_low, briefly("narrowing"));
  EXPECT_THAT(results.causes, IsEmpty());
  for (const std::string& report : {terminal_report(results, false), json_report(results),
                                    html_report(results), junit_report(results)}) {
    EXPECT_THAT(report, HasSubstr("right when the width is 6, wrong when it is 7 to 9"));
    EXPECT_THAT(report, HasSubstr("your level b of word 0 was 1 too low"));
  }
  EXPECT_THAT(html_report(results),
              ContainsRegex("<th>width</th>.*0000011<mark>1</mark>.*0000011<mark>0</mark>"));
}

TEST(Experiments, CallAFlakyCodecFlaky) {
  Random random(3);
  const auto flaky = tampered([&](const Request& request, const Reply& reply) -> Reply {
    if (request.op() != Op("type_id") || random.below(32) != 0) return reply;
    return op::TypeId::Result{reply.of<op::TypeId>().type_id + 1};
  });
  const Results results = check_codec(flaky, scoped(Level::exact, {"identity"}));
  const std::string report = terminal_report(results, false);
  EXPECT_THAT(report, ::testing::AllOf(HasSubstr("the codec is flaky: asked this"),
                                       Not(HasSubstr("keeps state")), Not(HasSubstr("pattern:"))));
  EXPECT_THAT(results.causes, IsEmpty());
}

TEST(Stories, AScriptIsToldStepByStep) {
  EXPECT_THAT(check_mutant("same-tick-applied", briefly("RCV-2")).failures.at(0).example.story,
              ElementsAre("   snapshot 1, tick 1: nothing in it  -> applied",
                          ">> snapshot 2, tick 1: nothing in it  -> stale, but yours: applied"));
  EXPECT_THAT(
      check_mutant("sender-unacknowledged-baseline", briefly("SND-3")).failures.at(0).example.story,
      ElementsAre(ContainsRegex("^   step 1, tick 1: entity 1 comes  -> sends entity 1 whole"),
                  ContainsRegex("^>> step 2, tick 2: .*sends entity 1 delta from tick 1")));
}

TEST(Stories, ASenderThatNamesTheWrongBaselineIsNotToldThatItsDeltasAreBroken) {
  const Pose still{1};
  const Pose moved{2};
  const op::Send request{{},
                         {},
                         {{1, {}, {{1, still}}},
                          {2, {1}, {{1, moved}}},
                          {3, {2}, {{1, still}}},
                          {4, {3}, {{1, Pose{1, {5}}}}}}};
  op::Send::Result sent = reference_answer(request).of<op::Send>();
  const Delta from_the_second = make_delta(to_record({}, moved), to_record({}, Pose{1, {5}}));
  sent.snapshots[3] = SnapshotWriter({}, 4).delta(1, 1, from_the_second).bytes();
  const Judgement judgement = judge(request, sent);
  ASSERT_EQ(judgement.findings().size(), 1U);
  EXPECT_EQ(judgement.findings()[0].rule.id(), "SND-3");
  EXPECT_THAT(judgement.findings()[0].message.lines,
              Contains(HasSubstr("from the record of tick 2, but names tick 3")));
}

}  // namespace posewire::suite
