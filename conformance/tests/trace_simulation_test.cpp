// Real senders behind a simulated network, and a capture that may miss much of it.
#include <numeric>

#include "helpers.hpp"
#include "made_capture.hpp"
#include "mutants/variant_codec.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

class SimulatedGame {
 public:
  enum class Return { never, with_token, restart, restart_with_same_number, after_a_gap };

  SimulatedGame(Codec& sender, int seed, bool is_harsh) : sender_(sender), random_(seed) {
    at_server_ = random_.percent(50);
    loss_ = random_.below(is_harsh ? 35 : 12);
    jitter_ = random_.percent(50) ? 1 : 4 * kTick;
    const Tick first = random_.percent(50) ? 0xFFFFFFC0 : random_.word();
    const auto how = is_harsh ? static_cast<Return>(seed % 5) : Return::never;
    const Word sequence = is_harsh && random_.percent(30) ? 65'500 : 0;
    made::Connection opening = open(0, 50000, 1, {1, "", first, sequence});
    if (how == Return::never) play(first, 400, {{0, &opening}});
    if (how == Return::with_token) {
      const int at = random_.between(5, 100);
      made::Connection again = open(at, 50001, 2, {2, "token", first + at});
      play(first, 160, {{0, &opening}, {at, &again}});
    }
    if (how == Return::restart || how == Return::restart_with_same_number) {
      const int at = random_.between(2, 100);
      play(first, at, {{0, &opening}});
      made::Connection again =
          open(at, 50000, 2, {how == Return::restart ? 2U : 1U, "", first + at});
      play(first + at, 60, {{at, &again}});
    }
    if (how == Return::after_a_gap) {
      gap_ = std::array{40'000, 65'530, 65'536, 70'000}[random_.below(4)];
      play(first, 160, {{0, &opening}});
    }
    std::ranges::stable_sort(seen_, {}, &made::Udp::microseconds);
    if (!is_harsh) return;
    if (sequence != 0 || random_.percent(30))
      seen_.erase(seen_.begin(),
                  seen_.begin() + std::min<int>(random_.between(7, 60), std::ssize(seen_) / 2));
    const int missed = random_.percent(50) ? 0 : random_.below(40);
    std::erase_if(seen_, [&](const made::Udp& /*any*/) { return random_.percent(missed); });
  }

  Traced traced() const { return made::traced(seen_, types_, {.budget = budget_}); }

 private:
  static constexpr int kTick = 1000;
  static constexpr int kLasting = 4;
  static constexpr Entity kSleeper = 5;
  static constexpr int kGapStart = 70, kGapEnd = 90;
  using Legs = std::map<int, made::Connection*>;  // by their first steps

  made::Connection open(int step, std::uint16_t port, Word salt, const made::Joining& joining) {
    made::Connection connection(made_, types_, port, salt, joining);
    capture(step * kTick - 1);
    return connection;
  }
  void capture(std::optional<int> time) {
    for (made::Udp& udp : made_) udp.microseconds = kTick + time.value_or(0);
    if (time) seen_.insert(seen_.end(), made_.begin(), made_.end());
    made_.clear();
  }
  std::optional<int> arrival(int sent) {
    const int delay = 100 + random_.below(jitter_);
    return random_.percent(loss_) ? std::nullopt : std::optional(sent + delay);
  }

  void move_the_world(int step) {
    if (world_.size() > kLasting && random_.percent(6))
      world_.erase(world_.begin() + kLasting + random_.below(world_.size() - kLasting));
    if (world_.size() < kLasting + 2 && random_.percent(30))
      world_.push_back({next_entity_++, {24}});
    for (EntityPose& each : world_) {
      const bool is_asleep = each.entity == kSleeper && step % 262 != 0;
      if (is_asleep || (each.entity != 128 && each.entity != kSleeper && random_.percent(40)))
        continue;
      const int still = random_.percent(30) ? random_.below(3) : 21;
      std::vector<int> slots(kSlots);
      std::iota(slots.begin(), slots.end(), 0);
      for (int i = 0; i < still; ++i) slots.erase(slots.begin() + random_.below(slots.size()));
      for (const int slot : slots) each.pose.packed[slot] = random_.word();
    }
  }

  // The network's doings are drawn first, since a sender is given its whole script at once.
  void play(Tick first, int steps, const Legs& legs) {
    const int start = legs.begin()->first;
    const auto leg_at = [&](int step) { return std::prev(legs.upper_bound(step))->second; };
    const auto tick_of = [&](int step) {
      return first + (step - start) + (step >= kGapEnd ? gap_ : 0);
    };
    op::Send script{widths_of(table_), {std::string(kTransformName)}, {}, budget_};
    std::map<int, std::optional<int>> arrivals;
    std::multimap<int, int> by_time;
    for (int step = start; step < start + steps; ++step) {
      move_the_world(step);
      script.steps.push_back({tick_of(step), {}, world_});
      const std::optional<int> time = arrivals[step] = arrival(step * kTick);
      if (time && *time < (start + steps) * kTick && leg_at(*time / kTick) == leg_at(step))
        by_time.emplace(*time, step);
    }
    struct Acknowledgement {
      int sent;
      std::optional<int> arrived;
      int step;
    };
    std::vector<Acknowledgement> acknowledgements;
    int last_applied = start;
    int deaf_until = 0;
    for (const auto& [time, step] : by_time) {
      last_applied = std::max(last_applied, step);
      if (random_.percent(2)) deaf_until = time + random_.between(10, 25) * kTick;
      const std::optional<int> arrived = time < deaf_until ? std::nullopt : arrival(time);
      acknowledgements.push_back({time, arrived, last_applied});
      const std::size_t at = arrived ? *arrived / kTick + 1 - start : script.steps.size();
      if (at < script.steps.size()) script.steps[at].acks.push_back(tick_of(last_applied));
    }

    const Reply reply = sender_.answer(script);
    const auto is_seen = [&](int time) {
      return gap_ == 0 || time / kTick < kGapStart || time / kTick >= kGapEnd + 5;
    };
    const auto see = [&](int sent, std::optional<int> time) {
      capture(time && is_seen(sent) ? time : std::nullopt);
    };
    auto acknowledgement = acknowledgements.begin();
    for (int step = start; step < start + steps; ++step) {
      if (step == kGapEnd && gap_ > 0) leg_at(step)->skip(gap_ - (kGapEnd + 5 - kGapStart));
      if (const std::optional<Bytes>& snapshot = reply.of<op::Send>().snapshots[step - start])
        leg_at(step)->send(*snapshot);
      see(step * kTick, at_server_ ? step * kTick : arrivals[step]);
      for (; acknowledgement != acknowledgements.end() && acknowledgement->sent / kTick == step;
           ++acknowledgement) {
        leg_at(step)->acknowledge(tick_of(acknowledgement->step));
        see(acknowledgement->sent, at_server_ ? acknowledgement->arrived : acknowledgement->sent);
      }
    }
  }

  Codec& sender_;
  Random random_;
  // Some of its deltas are just as long as its record, and some a few bits shorter.
  Table table_ = parse_table("5x8,6x8,4x4,10x4");
  GameTypes types_ = made::types_of(type_name(table_) + '\n' + std::string(kTransformName));
  bool at_server_ = false;
  int loss_ = 0;
  int jitter_ = 1;
  int gap_ = 0;
  // Entity 128 always moves. It and the next two are at the edges of a varint.
  std::vector<EntityPose> world_ = {
      {128, {24}}, {1 << 14, {24}}, {1 << 21, {24}}, {kSleeper, {24}}};
  Entity next_entity_ = 10;
  int budget_ = random_.between(200, 500);
  made::Packets made_;
  made::Packets seen_;
};

}  // namespace

TEST(TraceSimulation, ARightSenderIsNeverAccused) {
  ReferenceCodec reference;
  VariantCodec other({});
  std::uint64_t deltas = 0;
  std::uint64_t resumed = 0;
  // The later seeds each showed a false accusation once.
  std::vector<int> seeds(300);
  std::iota(seeds.begin(), seeds.end(), 1);
  seeds.insert(seeds.end(), {732, 1244, 1800, 2268, 2740, 8538, 11351});
  for (const int seed : seeds) {
    const Traced traced =
        SimulatedGame(seed % 2 == 0 ? static_cast<Codec&>(reference) : other, seed, true).traced();
    for (const TracedConnection& each : traced.connections) {
      for (const SenderFault& fault : each.faults)
        ADD_FAILURE() << "seed " << seed << ", packet " << fault.first_packet << ": "
                      << fault.first_case;
      EXPECT_EQ(each.counts.refused + each.counts.misread, 0U) << "seed " << seed;
      deltas += each.cost().delta;
      resumed += each.resumes ? 1 : 0;
    }
  }
  EXPECT_GT(deltas, 20'000U);
  EXPECT_GT(resumed, 10U);
}

TEST(TraceSimulation, EachSenderMutantThatACaptureCanShowIsAccused) {
  const std::map<std::string, std::string> out_of_sight = {
      {"sender-previous-pose", "only the sender's world shows which pose was due"},
      {"sender-256-removals", "a removal that is never listed looks like an entity at rest"},
      {"sender-never-delta", "only a delta shows that an acknowledgement came in time"}};
  int tried = 0;
  for (const Mutant& mutant : all_mutants()) {
    if (!mutant.name.starts_with("sender-") || mutant.rule > Rule("SND-6") ||
        out_of_sight.contains(mutant.name))
      continue;
    VariantCodec codec(mutant.variant);
    bool is_accused = false;
    for (int seed = 1; seed <= 40 && !is_accused; ++seed)
      is_accused = SimulatedGame(codec, seed, false).traced().failed();
    EXPECT_TRUE(is_accused) << mutant.name;
    ++tried;
  }
  EXPECT_GT(tried, 10);
}

}  // namespace posewire::suite
