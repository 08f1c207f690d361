#include "cases/samples.hpp"
#include "cases/snapshot_writer.hpp"
#include "helpers.hpp"
#include "judges/judge.hpp"

namespace posewire::suite {
namespace {

// One entity at rest, and a sender whose snapshots the test writes.
class Resting {
 public:
  explicit Resting(int steps) : snapshots_(steps) {
    for (int step = 0; step < steps; ++step)
      request_.steps.push_back({static_cast<Tick>(step), {}, {{1, pose_}}});
  }
  Record record() const { return to_record(Table::Full(), pose_); }
  static SnapshotWriter at(Tick tick) { return {{Table::Full(), 0}, tick}; }

  Resting& sends(Tick tick, const SnapshotWriter& snapshot) {
    snapshots_[tick] = snapshot.bytes();
    return *this;
  }
  Resting& acknowledged(Tick tick, Tick when) {
    request_.steps[when].acks.push_back(tick);
    return *this;
  }
  std::vector<std::string> broken() const {
    const Judgement judgement = judge(request_, op::Send::Result{snapshots_});
    std::vector<std::string> ids;
    for (const Finding& finding : judgement.findings()) ids.emplace_back(finding.rule.id());
    return ids;
  }

 private:
  Pose pose_{kSlots, {1, 2, 3}};
  op::Send request_;
  std::vector<std::optional<Bytes>> snapshots_;
};

const Record kResting = Resting(0).record();
SnapshotWriter whole_at(Tick tick, std::optional<Word> age = std::nullopt) {
  return Resting::at(tick).whole(1, kResting, age);
}

}  // namespace

TEST(SenderJudge, AllowsRepeatsAgesEmptySnapshotsAndNeedlessRemovals) {
  EXPECT_THAT(Resting(4)
                  .sends(0, whole_at(0).whole(1, kResting))
                  .sends(1, Resting::at(1))
                  .sends(2, whole_at(2, 2))
                  .sends(3, Resting::at(3).remove(99))
                  .broken(),
              IsEmpty());
}

TEST(SenderJudge, TwentyStepsIsTheLongestWait) {
  EXPECT_THAT(Resting(21).sends(0, whole_at(0)).sends(20, whole_at(20)).broken(), IsEmpty());
  EXPECT_THAT(Resting(22).sends(0, whole_at(0)).sends(21, whole_at(21)).broken(),
              ElementsAre("SND-8"));
}

TEST(SenderJudge, AnAcknowledgementCountsOnlyOnceItsSnapshotWasSent) {
  const SnapshotWriter delta = Resting::at(2).delta(1, 2, {});
  EXPECT_THAT(Resting(3).sends(0, whole_at(0)).acknowledged(0, 2).sends(2, delta).broken(),
              IsEmpty());
  EXPECT_THAT(Resting(3).sends(0, whole_at(0)).acknowledged(0, 0).sends(2, delta).broken(),
              ElementsAre("SND-3"));
}

TEST(SenderJudge, TheBaselineMayBeTheSixteenthRecordBackAndNoMore) {
  for (const int between : {15, 16}) {
    SnapshotWriter snapshot = Resting::at(2);
    for (int i = 0; i <= between; ++i) snapshot.delta(1, 2, {});
    EXPECT_EQ(
        Resting(3).sends(0, whole_at(0)).acknowledged(0, 2).sends(2, snapshot).broken().size(),
        between == 15 ? 0U : 1U);
  }
}

TEST(SenderJudge, ADeltaMayNotFlagALaneThatIsEqual) {
  const SnapshotWriter delta = Resting::at(2).delta(1, 2, {kResting[0]});
  EXPECT_THAT(Resting(3).sends(0, whole_at(0)).acknowledged(0, 2).sends(2, delta).broken(),
              ElementsAre("DEL-1"));
}

TEST(SenderJudge, ASnapshotMayHave1201BytesAndNoMore) {
  for (const Entity removals : {974U, 975U}) {  // 34 + 795 + 9 * 975 is 9,604 bits
    SnapshotWriter snapshot = Resting::at(0);
    for (Entity i = 0; i <= removals; ++i) snapshot.remove(2);
    EXPECT_EQ(Resting(1).sends(0, snapshot.whole(1, kResting)).broken().size(),
              removals == 974 ? 0U : 1U);
  }
}

TEST(SenderJudge, ARecordFromBeforeTheScriptOrAWrongTickFails) {
  EXPECT_THAT(Resting(1).sends(0, whole_at(0, 1)).broken(), ElementsAre("SND-2"));
  EXPECT_THAT(Resting(1).sends(0, whole_at(1)).broken(), ElementsAre("SND-1"));
  EXPECT_THAT(Resting(1).sends(0, Resting::at(0).remove(1).whole(1, kResting)).broken(),
              ElementsAre("SND-2"));
}

}  // namespace posewire::suite
