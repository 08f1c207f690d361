// What `trace` blames on the sender, and what it must not.
#include "helpers.hpp"
#include "made_capture.hpp"
#include "trace/reports.hpp"
#include "trace/verdict.hpp"

namespace posewire::suite {

class TraceSender : public testing::Test {
 protected:
  TracedConnection followed(const made::Packets& seen, const TraceOptions& options = {}) const {
    return made::traced(seen, connection.types, options).connections.at(0);
  }
  std::vector<std::string> broken(const TraceOptions& options = {}) const {
    const TracedConnection found = followed(packets, options);
    std::vector<std::string> rules;
    for (const SenderFault& fault : found.faults)
      rules.push_back(std::string(fault.rule.id()) + (fault.binding ? "" : ", advisory"));
    return rules;
  }

  // Of the transform, whose wire index is 0.
  static MixedEntry whole(Entity entity, Word x, std::optional<Word> age = {}) {
    return {entity, 0, age, Values{x, 0, 0, 0, 0, 0, 0, 0}};
  }
  static MixedEntry delta(Entity entity, Word distance, Change x = {2, 0},
                          std::optional<Word> age = {}) {
    Changes changes(8);
    changes[0] = x;
    return {entity, 0, age, BaselineChanges{distance, changes}};
  }
  void start() { connection.exchange({1, {}, {whole(1, 0), whole(2, 0)}}); }

  made::Packets packets;
  made::Connection connection{packets, made::types_of(made::kRegistry)};
};

TEST_F(TraceSender, WhatRestsOnAnUnseenBaselineIsCountedAndNeverShown) {
  start();
  connection.exchange({2, {}, {delta(1, 1), delta(2, 1)}});
  connection.exchange({4, {}, {delta(1, 2), whole(2, 9)}});
  const TracedConnection found = followed({packets.begin() + 8, packets.end()});
  EXPECT_EQ(found.counts.applied, 2U);
  EXPECT_EQ(found.counts.not_rebuilt, 3U);
  EXPECT_THAT(found.state, ElementsAre(testing::Key(RecordKey{2, 0})));
}

TEST_F(TraceSender, ABaselineMustHaveBeenAcknowledged) {
  start();
  connection.send(connection.bytes_of({2, {}, {delta(1, 1)}}));
  connection.exchange({3, {}, {delta(1, 1)}});
  EXPECT_THAT(broken(), ElementsAre("SND-3"));
  EXPECT_EQ(followed(packets).faults.at(0).first_packet, 10U);
}

TEST_F(TraceSender, ABaselineThatWasNeverSentIsARefusal) {
  start();
  connection.send(connection.bytes_of({2, {}, {delta(3, 1)}}));
  const TracedConnection found = followed(packets);
  EXPECT_TRUE(found.failed());
  EXPECT_EQ(found.refusals.at(0).packet, 9U);
  EXPECT_EQ(found.refusals.at(0).rule_id(), "RCV-11");
}

TEST_F(TraceSender, ABaselineThatTheClientLostIsARefusalOnceItsAcknowledgementsShowIt) {
  start();
  connection.send(connection.bytes_of({2, {}, {whole(1, 5)}}));
  packets.pop_back();
  connection.exchange({3, {}, {}});
  connection.send(connection.bytes_of({4, {}, {delta(1, 2)}}));
  EXPECT_THAT(broken(), ElementsAre("SND-3"));
  EXPECT_EQ(followed(packets).counts.refused, 1U);
}

TEST_F(TraceSender, ADeltaThatPushesOutItsOwnBaselineIsRefusedButFailsNothing) {
  start();
  for (Word age = 0; age <= 80; age += 5)
    connection.send(connection.bytes_of({2 + age, {}, {delta(1, 1, {2, 0}, age)}}));
  EXPECT_THAT(broken(), ElementsAre("SND-3, advisory"));
  EXPECT_EQ(followed(packets).counts.refused, 1U);
}

TEST_F(TraceSender, ARepeatedTickIsTheCauseOfTheRefusalThatFollowsAndOfNothingElse) {
  start();
  connection.exchange({2, {}, {whole(1, 5)}});
  connection.exchange({2, {}, {whole(1, 6), whole(3, 1)}});
  connection.exchange({3, {}, {delta(1, 1, {5})}});  // from 6, which the client never had
  connection.send(connection.bytes_of({4, {}, {delta(3, 2)}}));
  EXPECT_THAT(broken(), ElementsAre("NET-13, advisory", "SND-3"));
  EXPECT_EQ(followed(packets).faults.at(1).cause, Rule("NET-13"));
}

TEST_F(TraceSender, AFaultBesideALossAndASkippedTickMayBeARepeatThatWasNotSeen) {
  start();
  connection.exchange({3, {}, {whole(1, 5)}});
  connection.skip(1);
  connection.exchange({4, {}, {delta(1, 1, {6})}});
  EXPECT_TRUE(followed(packets).faults.at(0).may_be_a_repeat);
  connection.exchange({5, {}, {delta(2, 4, {5})}});
  connection.exchange({6, {}, {whole(3, 0)}});
  connection.exchange({7, {}, {delta(3, 1, {5})}});
  EXPECT_FALSE(followed(packets).faults.at(0).may_be_a_repeat);
}

TEST_F(TraceSender, ARemovalThatOutlastsItsEntitysReturnIsTheCauseOfTheRefusal) {
  start();
  connection.exchange({2, {1}, {whole(1, 5)}});
  connection.exchange({3, {1}});
  connection.send(connection.bytes_of({4, {}, {delta(1, 2)}}));
  EXPECT_EQ(followed(packets).faults.at(0).cause, Rule("NET-14"));
}

TEST_F(TraceSender, WhatARefusedSnapshotRemovedIsNotHeldAgainstOneThatItOvertook) {
  start();
  connection.send(connection.bytes_of({2, {}, {delta(2, 1)}}));
  connection.send(connection.bytes_of({3, {1, 2}, {delta(1, 2)}}));
  std::swap(packets.back(), packets[packets.size() - 2]);
  connection.exchange({4, {1, 2}});
  EXPECT_THAT(broken(), ElementsAre("SND-3"));
  EXPECT_EQ(followed(packets).faults.at(0).cause, Rule("NET-14"));
  connection.send(connection.bytes_of({5, {}, {delta(3, 1)}}));
  EXPECT_THAT(broken(), ElementsAre("SND-3", "SND-3"));
}

TEST_F(TraceSender, WhereCopiesOfARecordDifferAndOneWasMissedNoDeltaIsBlamedForItsForm) {
  start();
  connection.exchange({2, {}, {whole(2, 7, 1)}});
  connection.send(connection.bytes_of({3, {}, {whole(1, 7, 2)}}));
  packets.pop_back();
  connection.exchange({4, {}, {delta(1, 3, {5})}});  // from 7, which the capture lacks
  EXPECT_THAT(broken(), ElementsAre("SND-2"));
  EXPECT_TRUE(followed(packets).baselines_in_doubt);
}

TEST_F(TraceSender, CopiesThatMayDifferByARepeatedTickExcuseNoDelta) {
  start();
  connection.exchange({3, {}, {whole(1, 5)}});
  connection.skip(1);
  connection.exchange({4, {}, {whole(1, 6, 1), delta(2, 3, {5})}});
  EXPECT_THAT(broken(), ElementsAre("SND-2", "LAN-5"));
}

TEST_F(TraceSender, AcknowledgementsThatStickShowTheFaultAndOnesThatStopLeaveItOpen) {
  start();
  for (Tick tick = 2; tick < 50; ++tick) {
    connection.send(connection.bytes_of({tick, {}, {delta(1, 1)}}));
    connection.acknowledge(1);
  }
  EXPECT_THAT(broken(), ElementsAre("SND-3"));
  packets.erase(std::remove_if(packets.begin() + 8, packets.end(),
                               [](const made::Udp& udp) { return udp.to == made::kServerPort; }),
                packets.end());
  EXPECT_EQ(verdict_of(made::traced(packets, connection.types)).code, "partly-judged");
}

TEST_F(TraceSender, OnlyTheEntityThatIsAskedForIsJudged) {
  start();
  connection.exchange({2, {}, {delta(1, 1, {2, 1}), delta(2, 1)}});
  EXPECT_THAT(broken({.entity = 1}), ElementsAre("LAN-5"));
  const TracedConnection other = followed(packets, {.entity = 2});
  EXPECT_THAT(other.faults, IsEmpty());
  EXPECT_EQ(other.cost().records(), 2U);
  EXPECT_THAT(other.state, ElementsAre(testing::Key(RecordKey{2, 0})));
}

TEST_F(TraceSender, EachOtherRuleIsNamed) {
  start();
  const Changes all = {Change{1},   Change{999}, Change{999}, Change{1},
                       Change{999}, Change{999}, Change{999}, Change{1}};
  connection.exchange({2, {}, {delta(1, 1, {2, 1})}});
  connection.exchange({3, {}, {delta(1, 2, {1, 0})}});
  connection.exchange({4, {}, {delta(1, 3, {0, 0})}});
  connection.exchange({5, {}, {{1, 0, std::nullopt, BaselineChanges{4, all}}}});
  connection.exchange({6, {}, {whole(2, 1, 5)}});
  connection.exchange({7, {}, {whole(1, 1), whole(2, 1)}});
  connection.exchange({8, {}, {delta(1, 1), whole(2, 2)}});
  connection.send(connection.bytes_of({9, {2}, {}}));
  connection.exchange({10, {}, {}});
  connection.send(Bytes{11, 0, 0, 0, 0x0B, 0x01, 0});  // removes 5, spelt 85 00
  connection.send(Bytes{12, 0, 0, 0, 0, 0});
  EXPECT_THAT(broken(), ElementsAre("LAN-5", "LAN-4", "LAN-1", "SND-4", "SND-2", "SND-5", "SND-6",
                                    "BIT-5", "SND-1"));
}

TEST_F(TraceSender, ADamagedSnapshotIsRefusedAndThoseAfterItAreNot) {
  made::Game(connection, 2).play(5);
  packets[8].payload.resize(40);
  const TracedConnection found = followed(packets);
  EXPECT_EQ(found.counts.refused, 1U);
  EXPECT_EQ(found.refusals.at(0).rule_id(), "RCV-9");
  EXPECT_THAT(broken(), ElementsAre("SND-1"));
}

TEST_F(TraceSender, SizeIsJudgedOnlyAgainstABudgetThatIsGiven) {
  made::Game(connection, 12).play(1);
  const std::size_t bytes = followed(packets).largest_snapshot;
  EXPECT_GT(bytes, 1201U);
  EXPECT_THAT(broken(), IsEmpty());
  EXPECT_THAT(broken({.budget = bytes - 1}), IsEmpty());
  EXPECT_THAT(broken({.budget = bytes - 2}), ElementsAre("SND-1"));
}

TEST_F(TraceSender, AnEntityStarvesOnlyWhileSnapshotsAreFull) {
  const auto pose = [](Entity entity, Word value) {
    return MixedEntry{entity, 1, std::nullopt, Values(kLanes, value)};
  };
  // Entity 4 is passed over for one behind it, so it is at rest.
  connection.exchange({1, {}, {whole(3, 0), pose(4, 0), pose(1, 0), pose(2, 0)}});
  for (Tick tick = 2; tick < 30; ++tick)
    connection.exchange({tick, {}, {whole(3, 0), pose(1, tick)}});
  EXPECT_THAT(followed(packets).starving, IsEmpty());

  const TracedConnection tight = followed(packets, {.budget = 200});
  ASSERT_EQ(tight.starving.size(), 2U);
  EXPECT_EQ(tight.starving[0].key, RecordKey(2, 1));
  EXPECT_EQ(tight.starving[1].key, RecordKey(3, 1));

  connection.exchange({30, {}, {whole(1, 0)}});
  connection.exchange({60, {}, {whole(1, 1, 25)}});
  EXPECT_EQ(followed(packets).starving.at(0).seen.greatest_age, 25U);
}

}  // namespace posewire::suite
