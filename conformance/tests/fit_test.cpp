#include "fit/fit.hpp"

#include <algorithm>
#include <cmath>

#include "clip_helpers.hpp"
#include "fit/branch_and_bound.hpp"
#include "fit/search.hpp"
#include "inspect/typed_input.hpp"
#include "platform/system.hpp"
#include "support/json_reader.hpp"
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
std::vector<Table> every_table(const SlotWidths& start, int slots) {
  if (slots == 0) return {*Table::For(start)};
  std::vector<Table> tables;
  SlotWidths widths = start;
  for (int width = Width::MinBits; width <= Width::MaxBits; ++width) {
    widths[slots - 1] = width;
    for (const Table& table : every_table(widths, slots - 1)) tables.push_back(table);
  }
  return tables;
}

SlotWidths widths_then_narrow(int width, int slots) {
  SlotWidths widths{};
  for (int slot = 0; slot < kSlots; ++slot) widths[slot] = slot < slots ? width : Width::MinBits;
  return widths;
}

SlotWidths widths_in(const Table& table) {
  SlotWidths widths{};
  for (int slot = 0; slot < kSlots; ++slot) widths[slot] = table.widths()[slot].bits();
  return widths;
}

// With no greedy start, which on a small rig would hide a fault, and with no memory.
std::optional<SlotWidths> by_branching_alone(const Footage& footage, const BitCosts& costs,
                                             const Allowances& allowances) {
  Witnesses witnesses(footage, allowances);
  BranchAndBound exact(footage, costs, witnesses, 0, [] {});
  while (true) {
    const std::optional<SlotWidths> found = exact.cheapest_below(1'000'000);
    if (!found || witnesses.holds_on_every_frame(*found)) return found;
  }
}

// `holding` is by `measure`, which shares none of the search's arithmetic.
void expect_optimum(const Footage& footage, const Allowances& allowances,
                    const std::vector<const TableCost*>& holding) {
  const BitCosts costs(footage);
  const SearchState state =
      search_tables(footage, costs, allowances, [](const SearchState&) { return true; });
  EXPECT_TRUE(state.is_finished());
  for (const auto& found : {state.best, by_branching_alone(footage, costs, allowances)}) {
    ASSERT_EQ(found.has_value(), !holding.empty());
    if (!found) continue;
    const Table table = *Table::For(*found);
    double least = 1e9;
    std::optional<double> bits;
    for (const TableCost* cost : holding) {
      least = std::min(least, cost->bits.mean());
      if (cost->table == table) bits = cost->bits.mean();
    }
    EXPECT_EQ(bits, least);
  }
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

FitAnswer fitted(const std::string& text, const std::vector<std::string>& within,
                 const FitOptions& options = {}) {
  ClipSet clips(clip_of(text));
  return fit_table(clips, parse_budget(within, clips), options);
}

std::string wave_path() { return source_path("conformance/tools/motion/wave.bvh"); }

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
        measured_with(ClipSet(clip_of(text), joints), every_table(widths_then_narrow(4, 0), slots));
    ClipSet clips(clip_of(text), joints);
    const Footage footage(clips);

    for_budgets(
        all, [](const TableCost& cost) { return cost.miss.distance; },
        [&](double budget, const std::vector<const TableCost*>& holding) {
          expect_optimum(footage, Allowances(footage.landmarks().size(), budget), holding);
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
    const Measurement all = measured_with(ClipSet(clip_of(text), joints),
                                          every_table(widths_then_narrow(10, slots), 3));
    ClipSet clips(clip_of(text), joints);
    const Footage footage(clips);
    const BitCosts costs(footage);
    for (const TableCost& cost : all.tables)
      ASSERT_EQ(static_cast<double>(costs.total(widths_in(cost.table))) / 8, cost.bits.mean());

    const auto as_deltas = [&](const TableCost* cost) {
      const SlotWidths widths = widths_in(cost->table);
      return std::pair(costs.of(0, widths[0]) + costs.of(1, widths[1]) + costs.of(2, widths[2]),
                       cost->bits.mean());
    };
    for_budgets(
        all, [](const TableCost& cost) { return cost.miss_by_end[0].worst(); },
        [&](double budget, const std::vector<const TableCost*>& holding) {
          Allowances allowances(slots, 1e6);
          allowances.push_back(budget);
          allowances.resize(bones.size(), all.tables[0].miss_by_end[1].worst());
          expect_optimum(footage, allowances, holding);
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

TEST(Fit, LooksAtEveryFrameOfALongClip) {
  // Only one frame, which the first pass skips, has the arm stretched out.
  std::string text =
      "HIERARCHY ROOT a { CHANNELS 0 JOINT b { CHANNELS 1 Xposition } } MOTION Frames: 5000 Frame "
      "Time: 0.1\n";
  for (int frame = 0; frame < 5000; ++frame) text += frame == 4997 ? "10\n" : "1\n";
  const FitAnswer answer = fitted(text, {"0.2"});
  ASSERT_TRUE(answer.best);
  EXPECT_EQ(answer.best->table.widths()[0].bits(), 7);
  EXPECT_EQ(answer.best->furthest.frame, 4997U);
}

TEST(Fit, AJointsOwnBudgetReplacesTheGeneralOne) {
  const std::string wave = read_file(wave_path());
  const TriedTable plain = fitted(wave, {"4"}).best.value();
  const TriedTable tighter = fitted(wave, {"righthand=1", "4"}).best.value();
  const TriedTable looser = fitted(wave, {"4", "RightHand=20", "RightForearm=20"}).best.value();
  constexpr std::size_t kRightHand = 9;
  EXPECT_GT(plain.worst_by_joint[kRightHand], 1);
  EXPECT_LE(tighter.worst_by_joint[kRightHand], 1);
  EXPECT_LE(tighter.furthest.distance, 4);
  EXPECT_GT(tighter.mean_bits, plain.mean_bits);
  EXPECT_LT(looser.mean_bits, plain.mean_bits);
}

TEST(Fit, StoppedEarlyItStillHoldsAndBoundsTheOptimum) {
  ClipSet clips(clip_of(read_file(wave_path())));
  const Footage footage(clips);
  const BitCosts costs(footage);
  const Allowances allowances(footage.landmarks().size(), 2);
  const auto after = [&](int polls) {
    return search_tables(footage, costs, allowances,
                         [&](const SearchState&) { return polls-- > 0; });
  };
  const SearchState optimum = after(1'000'000);
  ASSERT_TRUE(optimum.is_finished());
  EXPECT_FALSE(after(0).is_finished());
  for (int polls = 0; polls < 1000; polls += 1 + polls / 2) {
    const SearchState state = after(polls);
    EXPECT_LE(state.least, optimum.bits);
    EXPECT_GE(state.bits, optimum.bits);
    EXPECT_TRUE(Witnesses(footage, allowances).holds_on_every_frame(state.best.value()));
  }
  const FitAnswer hurried = fitted(read_file(wave_path()), {"2"}, {.seconds = 0});
  EXPECT_THAT(fit_text(hurried), ContainsRegex("stopped at --time.*at most [0-9.]+ % above"));
  EXPECT_THAT(fit_json(hurried), HasSubstr(R"("optimal":false)"));
}

TEST(Fit, WarnsOfATypeIdThatAStandardTableHas) {
  FitAnswer answer = fitted(read_file(wave_path()), {"4"});
  EXPECT_THAT(fit_text(answer), Not(HasSubstr("collides")));
  answer.best.value().table = parse_table("7459A6959495A95A66595549");
  EXPECT_THAT(fit_text(answer), HasSubstr("TypeId collides with that of full"));
  EXPECT_THAT(fit_json(answer), HasSubstr(R"("collides_with":"full")"));
  EXPECT_FALSE(colliding_standard_table(Table::Full()));
}

TEST(FitCommand, GivesATableThatMeasureAgreesWithOnEveryClip) {
  const Scratch scratch;
  const std::string markup = kOnWindows ? "&b;" : "<b>";  // which a file's name may hold
  const std::string longer = scratch.write(
      markup + ".bvh", replaced(read_file(wave_path()), "OFFSET 28 0 0", "OFFSET 60 0 0"));
  const Ran ran = run_posewire({"fit", wave_path(), longer, "--unit", "cm", "--within", "30 mm",
                                "--json", "-", "--html", scratch.path("html"), "--time", "30"});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  JsonParser parser;
  const JsonValue fit = parser.parse(ran.out);
  EXPECT_TRUE(fit["optimal"].boolean());
  const TableCost cost =
      measured_with(ClipSet({{wave_path(), longer}}), {parse_table(fit["table"].text())}).tables[0];
  EXPECT_EQ(fit["mean_bits"].real(), cost.bits.mean());
  EXPECT_NEAR(fit["worst_distance"].real(), cost.miss.distance, 1e-9);
  EXPECT_LE(cost.miss.distance, 3);
  EXPECT_LT(cost.bits.mean(), fit["best_uniform"]["mean_bits"].real());
  EXPECT_THAT(ran.errors, ContainsRegex("kbit/s at 30 Hz.*best uniform.*NetworkBonePrecision.For"));
  EXPECT_THAT(ran.errors, Not(HasSubstr("fitted to one clip")));
  const std::string page = read_file(scratch.path("html"));
  for (const char* label : {"error budget, in cm", "mean bits a frame", "uniform:6", "y, in cm"})
    EXPECT_THAT(page, HasSubstr(label));
  EXPECT_THAT(page, Not(HasSubstr(markup)));
  EXPECT_THAT(run_posewire({"fit", wave_path(), "--within", "3"}).out,
              HasSubstr("fitted to one clip"));
}

TEST(FitCommand, SaysWhatFullReachesIfNoTableWillDo) {
  const Scratch scratch;
  const Ran ran = run_posewire(
      {"fit", wave_path(), "--within", "0.01", "--json", "-", "--html", scratch.path("html")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.errors, ContainsRegex("no table meets.*full +reaches 0.[0-9]+ units, at .*Hand"));
  EXPECT_THAT(ran.out, ContainsRegex(R"("table":null.*"impossible":true)"));
  EXPECT_THAT(read_file(scratch.path("html")), HasSubstr("received at full"));
}

TEST(FitCommand, RefusesABadQuestionWithTheCause) {
  const std::string wave = read_file(wave_path());
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "give --within DISTANCE"},
      {{"Head=1"}, "give --within DISTANCE"},
      {{"1", "2"}, "give one plain DISTANCE"},
      {{"1", "Head=1", "head=2"}, "named twice"},
      {{"1", "Hed=1"}, "did you mean Head?"},
      {{"0"}, "a distance above 0"},
      {{"1,4"}, "a distance above 0"},
      {{"2cm"}, "as in --unit cm"},
      {{"2yd"}, "the units are"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { fitted(wave, each.first); }), HasSubstr(each.second));
  EXPECT_THAT(error_of([] { fitted("[[0,0,0,1]]", {"1"}); }), HasSubstr("`parents` and `offsets`"));

  const Scratch scratch;
  const std::string clip = scratch.write("a.bvh", wave);
  EXPECT_EQ(run_posewire({"fit", wave_path(), clip, "--within", "3", "--html", clip}).status, 2);
  EXPECT_EQ(read_file(clip), wave);
}

}  // namespace posewire::suite
