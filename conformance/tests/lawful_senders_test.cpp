// Senders that keep the rules in other ways than the reference does. None may be failed.
#include <algorithm>
#include <map>

#include "helpers.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"
#include "support/random.hpp"

namespace posewire::suite {

struct Style {
  std::string name;
  enum class Order { longest_wait, ascending, descending, shuffled } order = Order::longest_wait;
  int waits = 0;               // steps before a record that is not acknowledged goes again
  bool keeps_age = false;      // and it then goes with its first capture tick
  bool one_at_a_time = false;  // once the world has not fitted
  bool fills_gaps = false;     // it goes on past a record that does not fit
  bool says_it_twice = false;  // a whole record, if there is room at the end
  bool is_never_silent = false;
  int budget = kDefaultBudget;
};

class SlowLawfulSender : public ::testing::TestWithParam<Style> {};

namespace {

class StyledSender {
 public:
  StyledSender(Style style, const op::Send& script)
      : style_(std::move(style)), replicator_(replicator_of(script.widths, script.names)) {}

  std::optional<Bytes> send(const SendStep& step) {
    ++now_;
    for (const Tick tick : step.acks) acknowledge(tick);
    std::map<Entity, Record> world;
    for (const EntityPose& each : step.poses)
      world[each.entity] = to_record(replicator_.table, each.pose);
    std::erase_if(removals_, [&](const auto& each) { return world.contains(each.first); });
    std::erase_if(known_, [&](const auto& each) {
      return !world.contains(each.first) && (removals_[each.first] = now_) != 0;
    });

    Snapshot snapshot{step.tick, {}, {}};
    room_ = 8 * style_.budget - 34;
    for (const auto& [entity, since] : removals_) {
      if (take(1 + varint_bits(entity))) snapshot.removals.push_back(entity);
    }
    add_records(snapshot, world);
    if (snapshot.removals.empty() && snapshot.records.empty() && !style_.is_never_silent)
      return std::nullopt;
    sent_[step.tick] = {now_, snapshot};
    BitWriter writer;
    write_snapshot(writer, replicator_, snapshot);
    return writer.bytes();
  }

 private:
  struct Known {
    Record record{};
    int first_sent = 0;  // with this record
    Tick captured = 0;
    int last_sent = 0;
    Tick last_captured = 0;
    bool is_held = false;
    bool last_is_acknowledged = false;
  };

  void acknowledge(Tick tick) {
    if (!sent_.contains(tick)) return;
    const auto& [when, snapshot] = sent_.at(tick);
    for (const Entity entity : snapshot.removals) {
      if (removals_.contains(entity) && when >= removals_[entity]) removals_.erase(entity);
    }
    for (const SnapshotRecord& record : snapshot.records) {
      const auto found = known_.find(record.entity);
      if (found == known_.end()) continue;
      found->second.is_held = found->second.is_held || when >= found->second.first_sent;
      found->second.last_is_acknowledged =
          found->second.last_is_acknowledged || when == found->second.last_sent;
    }
  }

  bool take(std::size_t bits) {
    const bool fits = bits <= room_;
    if (fits) room_ -= bits;
    return fits;
  }
  bool take(const SnapshotRecord& record) {
    BitWriter writer;
    write_snapshot_record(writer, replicator_, record);
    return take(writer.bits_written());
  }

  std::vector<Entity> owed(const std::map<Entity, Record>& world) {
    std::vector<std::pair<std::int64_t, Entity>> queue;
    for (const auto& [entity, record] : world) {
      const Known known = known_.contains(entity) ? known_[entity] : Known();
      if (known.last_sent != 0 && known.record == record &&
          (known.is_held || now_ - known.last_sent <= style_.waits))
        continue;
      const std::array<std::int64_t, 4> ranks = {known.last_sent, entity, -std::int64_t{entity},
                                                 random_.word()};
      queue.emplace_back(ranks[index_of(style_.order)], entity);
    }
    std::sort(queue.begin(), queue.end());
    std::vector<Entity> entities;
    entities.reserve(queue.size());
    for (const auto& [rank, entity] : queue) entities.push_back(entity);
    return entities;
  }

  void add_records(Snapshot& snapshot, const std::map<Entity, Record>& world) {
    const std::size_t whole = record_bits(replicator_.table);
    // Ages must not crowd out a record, and pacing is lawful only when not everything fits.
    const bool is_roomy = world.size() * (whole + 128) <= room_;
    const bool is_crowded = world.size() * whole > room_;
    for (const Entity entity : owed(world)) {
      const Record& record = world.at(entity);
      Known known = known_.contains(entity) ? known_[entity] : Known();
      const bool is_repeat = known.last_sent != 0 && known.record == record;
      SnapshotRecord entry{entity, std::nullopt, record};
      const Delta delta = make_delta(known.record, record);
      if (known.last_is_acknowledged && snapshot.tick - known.last_captured - 1 < kMaxDistance &&
          delta_bits(replicator_.table, delta) < record_bits(replicator_.table)) {
        entry.body = BaselineDelta{snapshot.tick - known.last_captured, delta};
      } else if (is_repeat && style_.keeps_age && is_roomy) {
        entry.age = snapshot.tick - known.captured;
      }
      if (!take(entry)) {
        if (style_.fills_gaps) continue;
        break;
      }
      if (!is_repeat) known = {record, now_, snapshot.tick};
      known.last_sent = now_;
      known.last_captured = capture_tick(snapshot, entry);
      known.last_is_acknowledged = false;
      known_[entity] = known;
      snapshot.records.push_back(entry);
      if (style_.one_at_a_time && is_crowded) break;
    }
    for (const SnapshotRecord& entry : std::vector(snapshot.records)) {
      if (style_.says_it_twice && entry.body.index() == 0 && take(entry))
        snapshot.records.push_back(entry);
    }
  }

  Style style_;
  Replicator replicator_;
  Random random_{1};
  int now_ = 0;
  std::size_t room_ = 0;
  std::map<Entity, Known> known_;
  std::map<Entity, int> removals_;
  std::map<Tick, std::pair<int, Snapshot>> sent_;
};

Results check_style(const Style& style, int budget) {
  CheckOptions options = scoped(Level::exact, {"sender"});
  options.run.budget = budget;
  return check_codec(tampered([=](const Request& request, const Reply& /*reference*/) {
                       StyledSender sender(style, *request.as<op::Send>());
                       op::Send::Result result;
                       for (const SendStep& step : request.as<op::Send>()->steps)
                         result.snapshots.push_back(sender.send(step));
                       return Reply(result);
                     }),
                     options);
}

}  // namespace

TEST_P(SlowLawfulSender, BreaksNoBindingRule) {
  const Results results = check_style(GetParam(), GetParam().budget);
  EXPECT_EQ(verdict_of(results).exit_status, 0) << terminal_report(results, false);
  EXPECT_GT(results.total.cases, 100U);
}

INSTANTIATE_TEST_SUITE_P(
    , SlowLawfulSender,
    ::testing::Values(
        Style{
            .name = "FromTheTop", .order = Style::Order::ascending, .waits = 4, .keeps_age = true},
        Style{.name = "FromTheBottom", .order = Style::Order::descending, .fills_gaps = true},
        Style{.name = "Shuffled",
              .order = Style::Order::shuffled,
              .says_it_twice = true,
              .is_never_silent = true},
        Style{.name = "Patient", .waits = 18}, Style{.name = "OneAtATime", .one_at_a_time = true},
        Style{.name = "SmallBudget", .waits = 2, .budget = 600},
        Style{.name = "LargeBudget", .keeps_age = true, .budget = 1400}),
    [](const auto& each) { return each.param.name; });

TEST(SlowBudget, ASenderIsJudgedByTheOneThatIsGiven) {
  EXPECT_THAT(failed_rules(check_style({.budget = 1400}, kDefaultBudget)), Contains("SND-1"));
  const Results results = check_style({.budget = 600}, 1400);
  ASSERT_EQ(verdict_of(results).exit_status, 1);
  EXPECT_THAT(results.failures[0].example.again, HasSubstr("--budget 1400"));
  EXPECT_EQ(read_json_report(TextFile::from_memory("report", json_report(results))).budget, 1400);
}

TEST(SlowBudget, IsKeptInARecording) {
  const Scratch scratch;
  const std::string recording = scratch.path("recording");
  ASSERT_EQ(run_posewire({"check", "--only", "SND-1", "--cases", "2", "--budget", "1400",
                          "--record", recording, "--", POSEWIRE_PROGRAM, "serve"})
                .status,
            0);
  EXPECT_EQ(run_posewire({"replay", recording}).status, 0);
}

TEST(SlowFairness, ASenderThatStartsFromTheTopIsOnlyAdvised) {
  EXPECT_THAT(failed_rules(check_style({.order = Style::Order::ascending}, kDefaultBudget)),
              Contains("SND-12"));
}

}  // namespace posewire::suite
