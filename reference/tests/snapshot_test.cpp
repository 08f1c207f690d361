#include <random>
#include <set>

#include "arbitrary.hpp"
#include "posewire/receiver.hpp"
#include "posewire/sender.hpp"

namespace posewire {
namespace {

using World = std::map<Entity, Pose>;

const Replicator kNarrow{*Table::Uniform(4), 0};

Bytes bytes_of(const Snapshot& snapshot) {
  BitWriter writer;
  write_snapshot(writer, kNarrow, snapshot);
  return writer.bytes();
}

Snapshot parsed(const std::optional<Bytes>& bytes) {
  BitReader reader(bytes.value());
  return *read_snapshot(reader, kNarrow);
}

SnapshotRecord whole(Entity entity, Word count) { return {entity, std::nullopt, Record{count}}; }

// Loses, repeats and delays what it is given.
template <class Message>
class Channel {
 public:
  void send(const Message& message, int now, bool reliable, std::mt19937& random) {
    for (auto copies = reliable ? 1 : random() % 3; copies > 0; --copies) {
      queue_.emplace(
          now + (reliable ? 0 : static_cast<int>(random() % (random() % 4 == 0 ? 20 : 3))),
          message);
    }
  }
  std::vector<Message> arrivals(int now) {
    std::vector<Message> due;
    while (!queue_.empty() && queue_.begin()->first <= now)
      due.push_back(queue_.extract(queue_.begin()).mapped());
    return due;
  }

 private:
  std::multimap<int, Message> queue_;
};

// Poses come from so few values that they often return to an earlier one.
void stir(World& world, Entity& last_entity, std::size_t size, std::mt19937& random) {
  std::erase_if(world, [&](const auto& /*entry*/) { return random() % 25 == 0; });
  while (world.size() < size && random() % 8 != 0) world[++last_entity].count = kSlots;
  for (auto& [entity, pose] : world) {
    if (random() % 2 == 0) pose.packed[random() % 2] = static_cast<Word>(random() % 2) * 0xDA769DA4;
  }
}

void simulate(unsigned seed) {
  constexpr int kStormySteps = 30;
  constexpr int kCalmSteps = 30;
  std::mt19937 random(seed);
  const Replicator replicator{*Table::Uniform(4 + static_cast<int>(seed % 7)), seed % 3};
  const std::size_t size = seed % 50 == 0 ? 30 : 1 + seed % 3;
  const Tick first_tick = seed % 2 == 0 ? 0xFFFFFFF0 : 0x7FFFFFF0;
  Sender sender(replicator);
  Receiver receiver(replicator);
  Channel<Bytes> snapshots;
  Channel<Tick> acks;
  World world;
  World rounded;
  Entity last_entity = 0;
  std::set<std::pair<Entity, std::array<Word, kSlots>>> ever_sent;

  for (int step = 0; step < kStormySteps + kCalmSteps; ++step) {
    const bool calm = step >= kStormySteps;
    if (!calm) stir(world, last_entity, size, random);
    rounded.clear();
    for (const auto& [entity, pose] : world) {
      rounded[entity] = to_pose(replicator.table, to_record(replicator.table, pose));
      ever_sent.emplace(entity, rounded[entity].packed);
    }
    for (const Tick tick : acks.arrivals(step)) sender.acknowledge(tick);
    if (const auto bytes = sender.send(first_tick + step, world))
      snapshots.send(*bytes, step, calm, random);
    for (const Bytes& bytes : snapshots.arrivals(step)) {
      const Result<Reception> reception = receiver.receive(bytes);
      ASSERT_TRUE(reception) << "seed " << seed << ": " << reception.error().reason;
      if (*reception == Reception::applied)
        acks.send(receiver.last_applied().value(), step, calm, random);
      for (const auto& [entity, pose] : receiver.poses())
        ASSERT_TRUE(ever_sent.contains({entity, pose.packed})) << "seed " << seed;
    }
  }
  ASSERT_TRUE(receiver.poses() == rounded) << "seed " << seed;
  ASSERT_EQ(sender.send(first_tick + kStormySteps + kCalmSteps, world), std::nullopt)
      << "seed " << seed;
}

}  // namespace

TEST(Receiver, ARefusalChangesNothingAndIsNotAcknowledged) {  // RCV-12
  Receiver receiver(kNarrow);
  ASSERT_TRUE(receiver.receive(bytes_of({1, {}, {whole(1, 5), whole(2, 6)}})));
  const World before = receiver.poses();
  const Snapshot bad{2, {1}, {whole(2, 9), {3, std::nullopt, BaselineDelta{}}}};
  expect_error(receiver.receive(bytes_of(bad)), "RCV-11", "baseline", 406);
  EXPECT_EQ(receiver.poses(), before);
  EXPECT_EQ(receiver.last_applied(), 1U);
  EXPECT_EQ(*receiver.receive(bytes_of({2, {}, {{1, std::nullopt, BaselineDelta{}}}})),
            Reception::applied);
}

TEST(Receiver, HoldsNoMoreEntitiesThanItWasToldTo) {
  Receiver receiver(kNarrow, 2);
  EXPECT_TRUE(receiver.receive(bytes_of({1, {}, {whole(1, 0), whole(2, 0)}})));
  expect_error(receiver.receive(bytes_of({2, {}, {whole(3, 0)}})), "", "entity", 0);
  EXPECT_TRUE(receiver.receive(bytes_of({3, {1}, {whole(3, 0)}})));
  EXPECT_EQ(receiver.poses().size(), 2U);
}

TEST(Snapshot, AWrongWireIndexNamesItsOffset) {
  const Bytes bytes = bytes_of({1, {}, {whole(1, 0)}});
  BitReader reader(bytes);
  expect_error(read_snapshot(reader, {kNarrow.table, 1}), "RCV-10", "wire index", 42);
}

TEST(Snapshot, AgesReadBack) {
  const Snapshot snapshot = parsed(bytes_of({10, {}, {{1, 3, Record{7}}, whole(2, 0)}}));
  EXPECT_EQ(capture_tick(snapshot, snapshot.records.at(0)), 7U);
  EXPECT_EQ(capture_tick(snapshot, snapshot.records.at(1)), 10U);
}

TEST(Sender, ANumberThatIsUsedAgainIsLive) {
  Sender sender(kNarrow);
  sender.send(1, {{7, {}}});
  EXPECT_EQ(parsed(sender.send(2, {})).removals, std::vector<Entity>{7});
  EXPECT_EQ(parsed(sender.send(3, {{7, {}}})).removals, std::vector<Entity>());
  sender.send(4, {});
  sender.acknowledge(2);  // of the first removal, not of this one
  EXPECT_EQ(parsed(sender.send(5, {})).removals, std::vector<Entity>{7});
  sender.acknowledge(4);
  EXPECT_EQ(sender.send(6, {}), std::nullopt);
}

TEST(Sender, ForgetsAllButItsLatestSnapshots) {
  for (const Tick acknowledged : {1U, 2U}) {
    Sender sender(kNarrow);
    Tick tick = 0;
    while (tick <= Sender::kRememberedSnapshots) sender.send(++tick, {{7, {}}});
    sender.acknowledge(acknowledged);
    EXPECT_EQ(sender.send(++tick, {{7, {}}}).has_value(), acknowledged == 1);
  }
}

TEST(Sender, UsesABaselineAsFarBackAsADistanceReaches) {
  for (const Tick rest : {kMaxDistance, kMaxDistance + 1}) {
    Sender sender(kNarrow);
    sender.send(0, {{7, {}}});
    for (Tick tick = 1; tick < rest; ++tick) sender.send(tick, {{7, {1}}});
    sender.acknowledge(0);
    const Snapshot snapshot = parsed(sender.send(rest, {{7, {2}}}));
    EXPECT_EQ(std::holds_alternative<BaselineDelta>(snapshot.records.at(0).body),
              rest == kMaxDistance);
  }
}

TEST(Simulation, ShowsOnlyWhatWasSentAndConverges) {
  for (unsigned seed = 0; seed < 100 && !HasFailure(); ++seed) simulate(seed);
}

TEST(SlowSimulation, TenThousandRuns) {
  for (unsigned seed = 0; seed < 10'000 && !HasFailure(); ++seed) simulate(seed);
}

}  // namespace posewire
