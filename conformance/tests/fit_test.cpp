#include "fit/fit.hpp"

#include <algorithm>
#include <cmath>

#include "clip_helpers.hpp"
#include "fit/branch_and_bound.hpp"
#include "fit/search.hpp"
#include "protocol/table_text.hpp"
#include "support/random.hpp"

namespace posewire::suite {
namespace {

struct TestBone {
  int parent = -1;
  double length = 1;       // from the parent
  double speed = 0;        // how far a component may change in a frame
  std::uint64_t seed = 0;  // bones with one seed point and move alike
};

// JSON Lines.
std::string wandering_clip(const std::vector<TestBone>& bones, int frames) {
  std::vector<std::string> parents;
  std::vector<std::string> offsets;
  std::vector<std::vector<std::string>> rotations(frames);
  for (const TestBone& bone : bones) {
    Random random(bone.seed);
    std::array<double, 3> offset{};
    std::array<double, 3> turn{};
    for (double& part : offset) part = bone.length * random.signed_unit();
    for (double& part : turn) part = 0.3 * random.signed_unit();
    parents.push_back(std::to_string(bone.parent));
    offsets.push_back(fmt::format("[{},{},{}]", offset[0], offset[1], offset[2]));
    for (std::vector<std::string>& frame : rotations) {
      for (double& part : turn)
        part = std::clamp(part + bone.speed * random.signed_unit(), -0.6, 0.6);
      frame.push_back(fmt::format("[{},{},{},1]", turn[0], turn[1], turn[2]));
    }
  }
  std::string text =
      fmt::format(R"({{"parents":[{}],"offsets":[{}]}})", join(parents, ","), join(offsets, ","));
  for (const std::vector<std::string>& frame : rotations) text += "\n[" + join(frame, ",") + ']';
  return text;
}

// `start`, with every choice of widths in its first `slots`.
std::vector<Table> every_table(const std::array<int, kSlots>& start, int slots) {
  if (slots == 0) return {*Table::For(start)};
  std::vector<Table> tables;
  std::array<int, kSlots> widths = start;
  for (int width = Width::MinBits; width <= Width::MaxBits; ++width) {
    widths[slots - 1] = width;
    for (const Table& table : every_table(widths, slots - 1)) tables.push_back(table);
  }
  return tables;
}

std::array<int, kSlots> widths_then_narrow(int width, int slots) {
  std::array<int, kSlots> widths{};
  for (int slot = 0; slot < kSlots; ++slot) widths[slot] = slot < slots ? width : Width::MinBits;
  return widths;
}

JointWidths widths_in(const Table& table, const MotionFacts& motion) {
  JointWidths widths(motion.names.size(), kUnsent);
  for (std::size_t slot = 0; slot < motion.selection.size(); ++slot)
    widths[motion.selection[slot]] = table.widths()[slot].bits();
  return widths;
}

bool keep_on() { return true; }

// With no annealing first, which on a small rig would hide a fault, and with no memory. `holding`
// is by `measure`, which shares none of the search's arithmetic.
void expect_optimum(const Footage& footage, const ErrorBudget& budget,
                    const std::vector<const TableCost*>& holding) {
  const SlotTree tree(footage);
  const BitCosts costs(footage, tree);
  Witnesses witnesses(footage, budget, true, keep_on);
  BranchAndBound exact(tree, costs, witnesses, 0, [] {});
  std::optional<JointWidths> found;
  do {
    found = exact.cheapest_below(1'000'000);
  } while (found && !witnesses.holds(*found));
  ASSERT_EQ(found.has_value(), !holding.empty());
  if (!found) return;
  double least = 1e9;
  std::optional<double> bits;
  for (const TableCost* cost : holding) {
    least = std::min(least, cost->bits.mean());
    if (widths_in(cost->table, footage.motion()) == *found) bits = cost->bits.mean();
  }
  EXPECT_EQ(bits, least);
}

// Calls `expect` with budgets from too tight for any table to loose enough for all.
void for_budgets(const Measurement& all, double (*distance_of)(const TableCost&),
                 const std::function<void(double, const std::vector<const TableCost*>&)>& expect) {
  std::vector<double> budgets;
  for (const TableCost& cost : all.tables) budgets.push_back(distance_of(cost));
  std::sort(budgets.begin(), budgets.end());
  expect(0.99 * budgets[0], {});
  for (std::size_t rank = 0; rank < budgets.size(); rank += 1 + rank / 8) {
    SCOPED_TRACE(budgets[rank]);
    std::vector<const TableCost*> holding;
    for (const TableCost& cost : all.tables) {
      if (distance_of(cost) <= budgets[rank] * (1 + 1e-12)) holding.push_back(&cost);
    }
    expect(budgets[rank], holding);
  }
}

}  // namespace

TEST(Fit, FindsWhatBruteForceDoesOnSmallRigs) {
  int where_full_fails = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<TestBone> bones;
    for (int joint = 0; joint < 7; ++joint) {
      const int parent = random.between(std::max(joint - 2, -1), joint - 1);
      const double speed = std::pow(0.1, random.between(1, 3));
      bones.push_back({parent, 1, speed, random.next()});
    }
    const std::string text = wandering_clip(bones, random.between(1, 6));
    std::vector<std::string> joints = {"4", "0", "2", "1"};  // in no order, and with gaps
    joints.resize(seed < 2 ? 4 : 3);
    const int slots = static_cast<int>(joints.size());
    const Measurement all =
        measured_with(clips_of(text, joints), every_table(widths_then_narrow(4, 0), slots));
    ClipSet clips = clips_of(text, joints, Unsent::animated);
    const Footage footage(clips, keep_on);

    for_budgets(
        all, [](const TableCost& cost) { return cost.miss.distance; },
        [&](double budget, const std::vector<const TableCost*>& holding) {
          expect_optimum(footage, {budget}, holding);
          where_full_fails += !holding.empty() && holding.back() != &all.tables.back();
        });
  }
  EXPECT_GT(where_full_fails, 0) << "no rig here is better off with a narrower slot";
}

TEST(Fit, FindsWhatBruteForceDoesWhereRecordsAreShorterThanDeltas) {
  int where_rebates_decide = 0;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    // A chain of three, and others that always move, and whose own budgets need all 10 bits.
    const int slots = kSlots - static_cast<int>(seed % 2);
    std::vector<TestBone> bones(slots, {-1, 0, 0.1, 1});
    for (int joint = 0; joint < 3; ++joint)
      bones[joint] = {joint - 1, 0.05, 0.02 * (1 + joint), 100 + 3 * seed + joint};
    bones.push_back({2, 0.05, 0, 2});
    for (int joint = 3; joint < slots; ++joint) bones.push_back({joint, 1, 0, 3});
    std::vector<std::string> joints(slots);
    for (int joint = 0; joint < slots; ++joint) joints[joint] = std::to_string(joint);

    const std::string text = wandering_clip(bones, 8);
    const Measurement all =
        measured_with(clips_of(text, joints), every_table(widths_then_narrow(10, slots), 3));
    ClipSet clips = clips_of(text, joints, Unsent::animated);
    const Footage footage(clips, keep_on);
    const SlotTree tree(footage);
    const BitCosts costs(footage, tree);
    for (const TableCost& cost : all.tables)
      ASSERT_EQ(static_cast<double>(costs.total(widths_in(cost.table, all.motion))) / 8,
                cost.bits.mean());

    const auto as_deltas = [&](const TableCost* cost) {
      const JointWidths widths = widths_in(cost->table, all.motion);
      return std::pair(costs.of(0, widths[0]) + costs.of(1, widths[1]) + costs.of(2, widths[2]),
                       cost->bits.mean());
    };
    for_budgets(
        all, [](const TableCost& cost) { return cost.miss_by_end[0].worst(); },
        [&](double budget, const std::vector<const TableCost*>& holding) {
          ErrorBudget allowed{all.tables[0].miss_by_end[1].worst(), {{slots, budget}}};
          for (int joint = 0; joint < slots; ++joint) allowed.by_joint[joint] = 1e6;
          expect_optimum(footage, allowed, holding);
          const auto naive = std::min_element(holding.begin(), holding.end(), [&](auto a, auto b) {
            return as_deltas(a) < as_deltas(b);
          });
          where_rebates_decide += std::any_of(
              holding.begin(), holding.end(),
              [&](const TableCost* cost) { return cost->bits.mean() < (*naive)->bits.mean(); });
        });
  }
  EXPECT_GT(where_rebates_decide, 0);
}

TEST(Fit, ChoosesTheSelectionThatBruteForceDoes) {
  const std::string text =
      wandering_clip({{-1, 1, 0.05, 1}, {0, 1, 0.01, 2}, {1, 1, 0.002, 3}, {2, 0.3, 0, 4}}, 12);
  const std::vector<double> budgets = {0.03, 0.1, 0.25, 0.5};
  std::vector<double> least(budgets.size(), 1e9);
  for (const std::string joints : {"0", "1", "2", "0,1", "0,2", "1,2", "0,1,2"}) {
    const int slots = static_cast<int>(joints.size() + 1) / 2;
    const Measurement all =
        measured_with(clips_of(text, {joints}), every_table(widths_then_narrow(4, 0), slots));
    for (const TableCost& cost : all.tables) {
      for (std::size_t i = 0; i < budgets.size(); ++i) {
        if (cost.miss_with_others_at_rest.distance <= budgets[i])
          least[i] = std::min(least[i], cost.bits.mean());
      }
    }
  }
  for (std::size_t i = 0; i < budgets.size(); ++i) {
    const FitAnswer answer = fitted(clips_of(text), {std::to_string(budgets[i])});
    EXPECT_EQ(answer.mean_bits, least[i]) << budgets[i];
    EXPECT_THAT(answer.characters[0].motion.slots, Not(Contains("3")));  // it moves nothing
  }
}

TEST(Fit, LooksAtEveryFrameAndAtKeysThatAreNotSent) {
  // Only one frame, which is not sent at half the rate, has the arm stretched out.
  std::string text =
      "HIERARCHY ROOT a { CHANNELS 0 JOINT b { CHANNELS 1 Xposition } } MOTION Frames: 5000 Frame "
      "Time: 0.1\n";
  for (int frame = 0; frame < 5000; ++frame) text += frame == 4997 ? "10\n" : "1\n";
  const Scratch scratch;
  const auto width_at = [&](double rate, bool on_frames_only) {
    ClipSet clips({.paths = {scratch.write("a.bvh", text)},
                   .joints = {"a"},
                   .rate = rate,
                   .replay = Replay::allowed});
    return fitted(std::move(clips), {"0.2"}, {on_frames_only}).table.value().widths()[0].bits();
  };
  EXPECT_EQ(width_at(10, true), 7);
  EXPECT_EQ(width_at(5, true), 4);
  EXPECT_EQ(width_at(5, false), 7);
}

TEST(Fit, HoldsBetweenTheFrames) {
  const Scratch scratch;
  const std::string path = scratch.write(
      "a.jsonl",
      replaced(wandering_clip({{-1, 1, 0.2, 1}, {0, 1, 0.2, 2}, {1, 1, 0.2, 3}, {2, 1, 0, 4}}, 8),
               "{", R"({"rate":30,)"));
  const auto distance_at_7919_hz = [&](bool on_frames_only) {
    const FitAnswer answer =
        fitted(ClipSet({.paths = {path}, .replay = Replay::allowed}), {"0.06"}, {on_frames_only});
    EXPECT_FALSE(answer.is_proved);
    const ClipChoice dense = {
        .paths = {path}, .joints = answer.characters[0].motion.slots, .rate = 7919};
    const double distance = measured_with(ClipSet(dense), {answer.table.value()})
                                .tables[0]
                                .miss_with_others_at_rest.distance;
    EXPECT_NEAR(answer.characters[0].between_frames.value_or(SkinMiss{distance}).distance, distance,
                0.002);
    return distance;
  };
  EXPECT_LE(distance_at_7919_hz(false), 1.05 * 0.06);
  EXPECT_GT(distance_at_7919_hz(true), 1.05 * 0.06);
}

TEST(Fit, AJointsOwnBudgetReplacesTheGeneralOne) {
  const auto within = [](const std::vector<std::string>& values) {
    return fitted(clips_of(read_file(wave_path()), {"engine"}), values).characters[0];
  };
  const CharacterAnswer plain = within({"4"});
  const CharacterAnswer tighter = within({"righthand=1", "4"});
  constexpr std::size_t kRightHand = 9;
  EXPECT_GT(plain.misses[kRightHand].distance, 1);
  EXPECT_LE(tighter.misses[kRightHand].distance, 1);
  EXPECT_LE(tighter.on_frames.distance, 4);
  EXPECT_GT(tighter.mean_bits, plain.mean_bits);
  EXPECT_LT(within({"4", "RightHand=20", "RightFore*=20"}).mean_bits, plain.mean_bits);
}

TEST(Fit, StoppedEarlyItStillHoldsAndBoundsTheOptimum) {
  ClipSet clips = clips_of(read_file(wave_path()), {"engine"});
  const Footage footage(clips, keep_on);
  const auto after = [&](int polls) {
    Witnesses witnesses(footage, {2}, true, keep_on);
    const Cast cast{{&witnesses}, true, [&] { return polls-- > 0; }};
    const SearchResult result = search_plans(cast, 1, [](double) {});
    EXPECT_LE(furthest_of(misses_on_frames(footage, result.plan[0], keep_on)).distance, 2);
    return std::pair(result, mean_bits(cast, table_for(cast, result.plan)));
  };
  const auto [optimum, least] = after(1'000'000);
  ASSERT_TRUE(optimum.is_proved);
  for (int polls = 0; polls < 100; polls += 1 + polls / 2) {
    const auto [result, bits] = after(polls);
    EXPECT_LE(result.least_bits, least);
    EXPECT_TRUE(bits == least || (bits > least && !result.is_proved));
  }
  const FitAnswer hurried = fitted(clips_of(read_file(wave_path())), {"2"}, {true, 0});
  EXPECT_THAT(fit_text(hurried), HasSubstr("stopped at --time"));
  EXPECT_THAT(fit_json(hurried), HasSubstr(R"("optimal":false)"));
}

TEST(Fit, EvenOneCycleOfAnnealingBeatsTheUniformTables) {
  const FitAnswer answer =
      fitted(clips_of(read_file(wave_path())), {"2"}, {.on_frames_only = true, .with_curve = true});
  ASSERT_GE(answer.curve.size(), 6U);
  for (const FitPoint& point : answer.curve) {
    for (const TriedTable& standard : answer.standard)
      EXPECT_TRUE(standard.share > point.scale || point.mean_bits < standard.mean_bits)
          << point.scale;
  }
}

TEST(Fit, NamesTheJointsThatAreMissedIfThereAreTooMany) {
  // Of 26 joints that turn alike, the first two have the shortest bones.
  std::vector<TestBone> bones(26, {-1, 0, 0.1, 1});
  for (int joint = 0; joint < 26; ++joint) bones.push_back({joint, 1.0 + joint, 0, 2});
  const FitAnswer answer = fitted(clips_of(wandering_clip(bones, 10)), {"0.1"});
  ASSERT_FALSE(answer.table);
  const CharacterAnswer& character = answer.characters[0];
  EXPECT_THAT(fit_text(answer), ContainsRegex("full +reaches .*missed most +1 [^,]*, 0 "));
  EXPECT_NEAR(character.on_frames.distance, character.missed.at(0).distance,
              0.1 * character.on_frames.distance);
}

TEST(Fit, WarnsOfATypeIdThatAStandardTableHas) {
  FitAnswer answer = fitted(clips_of(read_file(wave_path()), {"engine"}), {"4"});
  EXPECT_THAT(fit_text(answer), Not(HasSubstr("collides")));
  answer.table = parse_table("7459A6959495A95A66595549");
  EXPECT_THAT(fit_text(answer), HasSubstr("TypeId collides with that of full"));
  EXPECT_THAT(fit_json(answer), HasSubstr(R"("collides_with":"full")"));
  EXPECT_FALSE(colliding_standard_table(Table::Full()));
}

}  // namespace posewire::suite
