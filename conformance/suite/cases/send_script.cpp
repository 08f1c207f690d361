#include <algorithm>
#include <map>

#include "cases/samples.hpp"
#include "cases/scripts.hpp"

namespace posewire::suite {
namespace {

class World {
 public:
  World(const ScriptPlan& plan, Random& random)
      : table_(table_of(plan.widths)), size_(plan.entities) {
    while (actors_.size() < size_) spawn(random);
  }

  void advance(Random& random) {
    const int leaving = random.percent(3) ? 50 : 2;
    std::erase_if(actors_, [&](const Actor& /*actor*/) { return random.percent(leaving); });
    if (actors_.size() <= size_ && random.percent(actors_.size() < size_ ? 30 : 3)) spawn(random);
    for (Actor& actor : actors_) {
      if (actor.rest > 0) {
        --actor.rest;
        continue;
      }
      move(actor.now.pose, random);
      // Long enough to outlast a baseline, and a sender's patience.
      if (random.percent(20))
        actor.rest = random.percent(40) ? random.between(14, 26) : random.between(1, 4);
    }
  }

  std::vector<EntityPose> poses() const {
    std::vector<EntityPose> poses;
    poses.reserve(actors_.size());
    for (const Actor& actor : actors_) poses.push_back(actor.now);
    return poses;
  }

 private:
  struct Actor {
    EntityPose now;
    int rest = 0;
  };

  void spawn(Random& random) {
    // The low bits keep it unique; the high ones give varints of every length.
    const Word high = random.percent(30) ? random.word() : 0;
    const Entity entity = ((high >> random.below(20)) & ~Word{0xFFF}) | ++spawned_;
    actors_.push_back({{entity, distinct_pose(random)}});
  }

  void move(Pose& pose, Random& random) const {
    const int style = random.below(10);
    const int first = random.below(kSlots);
    const int second = random.below(kSlots);
    for (int slot = 0; slot < kSlots; ++slot) {
      Word& word = pose.packed[slot];
      if (style == 0) word = nudged(word, table_.widths()[slot], random);
      if (style == 2 && slot == first) word ^= Word{1} << random.below(32);
      // All but one or two bones is where a delta and a record cost about the same.
      const bool moves = style == 3 || (style == 4 && slot != first) ||
                         (style == 5 && slot != first && slot != second) ||
                         (style > 5 && (slot == first || random.percent(10)));
      if (moves) word = moved(word, random);
    }
    if (style == 1 || random.percent(style < 6 ? 25 : 0)) {
      pose.count = static_cast<std::uint8_t>(random.percent(90) ? random.below(kSlots + 1)
                                                                : random.below(256));
    }
  }

  Table table_;
  std::size_t size_;
  std::vector<Actor> actors_;
  Word spawned_ = 0;
};

// After how many steps the acknowledgements of one snapshot arrive.
std::vector<int> delays(Network network, Word seed, std::size_t step, Random& random) {
  switch (network) {
    case Network::prompt:
      return {1};
    case Network::late:
      return {2 + static_cast<int>(seed % 18)};
    case Network::lossy:
      return random.percent(30) ? std::vector{random.between(1, 2)} : std::vector<int>();
    case Network::blackouts: {
      const auto phase = static_cast<int>((step + seed % 7) % 40);
      const int gap_end = 27 + static_cast<int>(seed % 13);
      if (phase < 9 || phase >= gap_end) return {1};
      return seed % 3 == 0 ? std::vector{gap_end - phase + 1} : std::vector<int>();
    }
    case Network::chaotic:
      break;
  }
  std::vector<int> arrivals(random.below(3));
  for (int& delay : arrivals)
    delay = random.percent(60) ? random.between(1, 3) : random.between(1, 24);
  return arrivals;
}

}  // namespace

op::Send send_script(const ScriptPlan& plan, Network network, Word seed, bool comes_to_rest) {
  const int quiet_steps = comes_to_rest ? std::max(20, plan.entities + 1) + 2 : 0;
  Random setting(seed);
  World world(plan, setting);
  std::vector<SendStep> steps(plan.step_seeds.size() + quiet_steps);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Word step_seed = i < plan.step_seeds.size() ? plan.step_seeds[i] : 0;
    Random random(step_seed);
    if (step_seed != 0) world.advance(random);
    steps[i].tick = plan.first_tick + static_cast<Tick>(i);
    steps[i].poses = world.poses();
    for (const int delay : delays(step_seed == 0 ? Network::prompt : network, seed, i, random)) {
      if (i + delay >= steps.size()) continue;
      std::vector<Tick>& acks = steps[i + delay].acks;
      acks.insert(acks.begin() + random.below(acks.size() + 1), steps[i].tick);
    }
  }
  return op::Send{plan.widths, plan.names, std::move(steps)};
}

}  // namespace posewire::suite
