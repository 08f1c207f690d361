// What is particular to the parts lanes, transform and mixed. The tests over every rule and every
// mutant cover the rest.
#include <cstddef>

#include "adapter/server.hpp"
#include "helpers.hpp"
#include "judges/judge.hpp"
#include "protocol/reference_codec.hpp"
#include "run/exhaustive.hpp"
#include "subject/c_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {

TEST(GameParts, ArithmeticInBinary32PassesAtWireAlone) {
  for (const char* mutant :
       {"position-in-binary32", "position-decoded-in-binary32", "position-nan-is-zero"}) {
    EXPECT_THAT(failed_rules(check_mutant(mutant, scoped(Level::wire, {"transform"}))), IsEmpty());
    EXPECT_THAT(failed_rules(check_mutant(mutant, scoped(Level::exact, {"transform"}))),
                ElementsAre(ContainsRegex("TRF-[35]")));
  }
}

TEST(GameParts, AReceiverMayListItsRecordsInAnyOrderButEachOnce) {
  const op::MixedReceive request{{{"Game.Door", {{1}}}, {"Game.Health", {{16, true}}}},
                                 {from_hex("640000001e04f00100f40100").value_or(Bytes())}};
  op::MixedReceive::Result reply = reference_answer(request).of<op::MixedReceive>();
  std::vector<HeldRecord>& records = reply.steps.at(0).records;
  std::swap(records.at(0), records.at(1));
  EXPECT_THAT(judge(request, reply).findings(), IsEmpty());
  records.push_back(records[0]);
  EXPECT_TRUE(judge(request, reply).broke("MIX-2"));
}

TEST(SlowGameParts, AMixedReceiverIsTriedAtTheSizesOfAGame) {
  for (const char* mutant : {"mixed-1000-records", "mixed-forgets-at-500"})
    EXPECT_THAT(failed_rules(check_mutant(mutant, scoped(Level::exact, {"mixed"}))),
                Contains("MIX-2"))
        << mutant;
}

TEST(SlowGameParts, AMixedFailureIsBlamedOnTheRuleThatWasBroken) {
  const std::vector<std::pair<const char*, const char*>> blamed = {
      {"history-15", "MIX-3"},
      {"history-17", "MIX-3"},
      {"removal-keeps-history", "MIX-4"},
      {"removals-last", "MIX-4"},
      {"newest-capture-wins", "MIX-2"},
      {"newest-repeat", "MIX-7"},
      {"unsigned-ticks", "MIX-7"}};
  for (const auto& [mutant, rule] : blamed) {
    CheckOptions options = scoped(Level::exact, {"mixed"});
    options.cases = 4;
    EXPECT_THAT(failed_rules(check_mutant(mutant, options)),
                ::testing::AllOf(Contains(rule), Not(Contains("MIX-1"))))
        << mutant;
  }
}

TEST(GameParts, RequestsThatTheProtocolNeverSendsAreErrors) {
  ReferenceCodec codec;
  for (
      const std::string line :
      {R"({"op":"lanes_encode","lanes":"33","baseline":"","current":""})",
       R"({"op":"transform_decode","axes":0,"bytes":""})",
       R"({"op":"transform_encode","axes":1,"position":["00"],"rotation":[],"teleports":0})",
       R"({"op":"mixed_receive","types":[{"name":"A","lanes":""},{"name":"A","lanes":"1"}],"snapshots":[]})"}) {
    std::string answer;
    Server(codec).feed(line + '\n', answer);
    EXPECT_THAT(answer, HasSubstr(R"("error":)")) << line;
  }
}

TEST(GameParts, APluginOfTheFirstReleaseOffersNoneAndALaterOneCanReportAnError) {
  posewire_codec functions{POSEWIRE_ABI_VERSION, offsetof(posewire_codec, lanes_encode)};
  functions.narrow = [](Word packed, std::int32_t) { return packed; };
  functions.type = [](posewire_text, posewire_type_info*) { return -1; };
  functions.take_error = [] { return "it panicked"; };
  CCodec first(&functions);
  EXPECT_FALSE(first.offers("type"));
  EXPECT_TRUE(first.answer(op::Narrow{{}, {1}}).ok());

  functions.struct_size = sizeof functions;
  CCodec later(&functions);
  for (const Request& request :
       std::vector<Request>{op::Narrow{{}, {1}}, op::Type{"A"}, op::Sweep{Swept::narrow, 4, 0, 1}})
    EXPECT_EQ(later.answer(request).why, "it panicked");
}

TEST(SlowGameParts, ThePositionSweepNamesTheFloatThatIsWrong) {
  CheckOptions options = scoped(Level::exact, {"transform"});
  options.exhaustive = true;
  options.shard = shard_holding("sweep/position/43000000").value_or(Shard());
  const Results right = check_codec([] { return std::make_unique<ReferenceCodec>(); }, options);
  EXPECT_EQ(right.exhaustive.value_or(ExhaustiveTally()).swept, 1U << 24);
  const Results wrong = check_mutant("position-in-binary32", options);
  ASSERT_THAT(failed_rules(wrong), ElementsAre("TRF-3"));
  EXPECT_THAT(wrong.failures[0].example.message.where, HasSubstr("x is 128."));
}

}  // namespace posewire::suite
