// `trace` with the user's receiver.
#include "helpers.hpp"
#include "made_capture.hpp"
#include "mutants/variant_codec.hpp"
#include "trace/receiver_check.hpp"

namespace posewire::suite {

class TraceReceiver : public testing::Test {
 protected:
  class PosesAlone : public VariantCodec {
   public:
    using VariantCodec::VariantCodec;
    bool offers(Op op) const override { return op != Op("mixed_receive"); }
  };

  template <class Tested = VariantCodec>
  ReceiverOutcome checked(const Variant& variant) const {
    LocalSubject subject([&] { return std::make_unique<Tested>(variant); });
    ReceiverCheck check(subject, connection.types);
    trace_capture(scratch.write("capture", made::file_of(packets)), connection.types, {}, {&check});
    return check.finish();
  }

  // Entity 9 has just one fall, and one record that is resent with its age.
  std::uint64_t end_with_a_fall(Tick tick) {
    connection.exchange({tick, {}, {{9, 0, 1, Values(8, 3)}, {9, 1, 1, Values(kLanes, 3)}}});
    Changes changes(8);
    changes[0] = Change{1, 0};
    connection.exchange({tick + 1,
                         {},
                         {{9, 0, std::nullopt, BaselineChanges{2, changes}},
                          {9, 1, std::nullopt, BaselineChanges{2, Changes(kLanes)}}}});
    return packets.size() - 1;
  }

  Scratch scratch;
  made::Packets packets;
  made::Connection connection{packets, made::types_of(made::kRegistry)};
};

TEST_F(TraceReceiver, FindsTheFirstPacketInALaterRunAndShrinksIt) {
  made::Game(connection, 1).play(600, 10);
  const std::uint64_t packet = end_with_a_fall(602);
  EXPECT_EQ(checked({}).agreed, 602U);

  const ReceiverOutcome wrong = checked({{"age-ignored"}});
  EXPECT_EQ(wrong.agreed, 601U);
  const ReceiverOutcome::Difference found =
      wrong.difference.value_or(ReceiverOutcome::Difference());
  EXPECT_EQ(found.packet, packet);
  EXPECT_THAT(found.lines.at(1), HasSubstr("shrunk to 2 snapshots"));
  EXPECT_LT(found.recording.size(), 700U);
}

TEST_F(TraceReceiver, ALaterRunReallyRebuildsItsDeltas) {
  made::Game game(connection, 1);
  game.play(3);
  connection.send({1});  // a refusal ends the run
  game.play(3);
  const std::uint64_t packet = end_with_a_fall(8);
  EXPECT_EQ(
      checked({{"zigzag-halved-down"}}).difference.value_or(ReceiverOutcome::Difference()).packet,
      packet);
}

TEST_F(TraceReceiver, OneForPosesAloneGetsThePoses) {
  made::Game(connection, 2).play(5);
  const std::uint64_t packet = end_with_a_fall(7);
  EXPECT_FALSE(checked<PosesAlone>({{"zigzag-halved-down"}}).difference);
  const ReceiverOutcome wrong = checked<PosesAlone>({{"age-ignored"}});
  EXPECT_TRUE(wrong.poses_alone);
  EXPECT_EQ(wrong.difference.value_or(ReceiverOutcome::Difference()).packet, packet);
}

TEST_F(TraceReceiver, PosesAndTransformsGoDownToFloatsByWhicheverOperationsItOffers) {
  const Values pose = [] {
    Values values(kLanes, pack(normalise({0.1F, 0.2F, 0.5F, 0.8F})));
    values[0] = kSlots;
    return values;
  }();
  connection.exchange({1, {}, {{4, 0, std::nullopt, Values{1, 2, 3, 3, 511, 511, 511, 0}}}});
  connection.exchange({2, {}, {{5, 1, std::nullopt, pose}}});
  const auto with_only = [&](Op hook, const Variant& variant, VariantCodec::Terms terms) {
    LocalSubject subject([&] { return std::make_unique<VariantCodec>(variant, terms, hook); });
    ReceiverCheck check(subject, connection.types);
    trace_capture(scratch.write("capture", made::file_of(packets)), connection.types, {}, {&check});
    return check.finish();
  };
  for (const Op hook :
       {Op("unpack"), Op("apply"), Op("decode"), Op("receive"), Op("mixed_receive")}) {
    const ReceiverOutcome right = with_only(hook, {}, VariantCodec::Terms::game);
    EXPECT_FALSE(right.difference) << hook.name();
    EXPECT_EQ(right.poses.in_floats, 1U) << hook.name();
    const auto found =
        with_only(hook, {{"cyclic-order"}, {"dropped-negative"}}, VariantCodec::Terms::game)
            .difference.value_or(ReceiverOutcome::Difference());
    EXPECT_EQ(found.packet, hook == Op("mixed_receive") ? 7U : 9U) << hook.name();
  }
  EXPECT_EQ(with_only("transform_decode", {}, VariantCodec::Terms::words).transforms.in_floats, 1U);
  EXPECT_EQ(with_only("mixed_receive", {}, VariantCodec::Terms::words).poses.in_floats, 0U);
  EXPECT_FALSE(checked({{"fused-in-order"}}).difference);
}

TEST_F(TraceReceiver, ALateStartSaysThatNoPoseWasTested) {
  made::Game(connection, 2).play(5);
  const Ran ran = run_posewire(
      {"trace", scratch.write("capture", made::file_of({packets.begin() + 8, packets.end()})),
       "--registry", scratch.write("registry", made::kRegistry), "--", POSEWIRE_PROGRAM, "serve"});
  EXPECT_THAT(ran.out, ContainsRegex("on 4 snapshots: 0 poses.*PARTLY JUDGED.*the codec agrees on "
                                     "0 poses and .*no pose was tested"));
}

TEST_F(TraceReceiver, TheCommandSavesARecordingThatReplayFails) {
  made::Game(connection, 2).play(5);
  const auto command = [&](std::vector<std::string> subject) {
    subject.insert(subject.begin(),
                   {"trace", scratch.write("capture", made::file_of(packets)), "--registry",
                    scratch.write("registry", made::kRegistry), "--record", scratch.path("saved")});
    return run_posewire(subject);
  };
  EXPECT_THAT(command({"--", POSEWIRE_PROGRAM, "serve"}).out,
              HasSubstr("agrees with the reference on 5 snapshots"));
  EXPECT_THAT(scratch.names(), Not(Contains("saved")));

  const Ran ran = command({"--", POSEWIRE_PROGRAM, "serve", "--mutant", "one-type-an-entity"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, ContainsRegex("first differs from the reference at packet 7.*MIX-2"));
  EXPECT_EQ(run_posewire({"replay", scratch.path("saved")}).status, 1);
}

}  // namespace posewire::suite
