#include "run/exhaustive.hpp"

#include <thread>

#include "helpers.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"
#include "report/reports.hpp"
#include "results/merge.hpp"
#include "results/verdict.hpp"
#include "run/sweeper.hpp"
#include "support/progress.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {
namespace {

constexpr Word kNeedle = 0x9E3779B9;

class WrongOnOneInput : public ReferenceCodec {
 public:
  explicit WrongOnOneInput(bool in_sweep_alone) : in_sweep_alone_(in_sweep_alone) {}
  Reply carry_out(const Request& request) override {
    const auto* narrow = request.as<op::Narrow>();
    Reply right = ReferenceCodec::carry_out(request);
    if (in_sweep_alone_ || narrow == nullptr || narrow->packed != std::vector{kNeedle})
      return right;
    return op::Narrow::Result{{right.of<op::Narrow>().narrowed[0] ^ 4}};
  }
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override {
    ReferenceCodec::sweep_output(sweep, output);
    if (sweep.of == Swept::narrow && sweep.width == 7 && kNeedle - sweep.start < sweep.count)
      output[kNeedle - sweep.start] ^= 4;
  }

 private:
  bool in_sweep_alone_;
};

// Takes at least a microsecond an input.
class Plodding : public ReferenceCodec {
 public:
  void sweep_output(const op::Sweep& sweep, std::span<Word> output) override {
    // MinGW's sleep_for() may end early.
    const Stopwatch watch;
    while (watch.elapsed() < std::chrono::microseconds(sweep.count)) std::this_thread::yield();
    ReferenceCodec::sweep_output(sweep, output);
  }
};

class SizeNoting : public LocalSubject {
 public:
  using LocalSubject::LocalSubject;
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
    largest = std::max(largest, requests[0].as<op::Sweep>()->count);
    LocalSubject::ask_each(requests, on_reply);
  }
  Word largest = 0;
};

CheckOptions just_the_block(const std::string& id, Level level = Level::exact) {
  CheckOptions options = scoped(level);
  options.exhaustive = true;
  options.shard = shard_holding(id).value();
  return options;
}

std::vector<std::string> exhaustive_arguments(const std::string& id) {
  const Shard shard = shard_holding(id).value();
  return {"check", "--exhaustive", "--shard",
          std::to_string(shard.index) + '/' + std::to_string(shard.count)};
}

}  // namespace

TEST(Exhaustive, NamesTheOneInputThatACodecGetsWrong) {
  const Results results = check_codec([] { return std::make_unique<WrongOnOneInput>(false); },
                                      just_the_block("sweep/narrow/w7/9e000000"));
  ASSERT_THAT(failed_rules(results), ElementsAre("NAR-1"));
  EXPECT_EQ(results.failures[0].example.message.where, "width 7, packed word 0x9E3779B9");
  EXPECT_THAT(results.failures[0].example.again,
              ContainsRegex("--exhaustive --shard [0-9]+/[0-9]{4}$"));
}

TEST(Shards, OneThatMissesAPartDoesNotSayThatThereIsNothingToCheck) {
  CheckOptions options = scoped(Level::exact);
  options.shard = {100'000, 100'000};
  const Results results = check_codec([] { return std::make_unique<ReferenceCodec>(); }, options);
  EXPECT_THAT(terminal_report(results, false), ContainsRegex("sender +nothing in this shard"));
}

TEST(Exhaustive, BlamesTheSweepIfTheOperationIsRight) {
  const Results results = check_codec([] { return std::make_unique<WrongOnOneInput>(true); },
                                      just_the_block("sweep/narrow/w7/9e000000"));
  ASSERT_THAT(failed_rules(results), ElementsAre("PRO-3"));
  EXPECT_THAT(results.failures[0].example.message.lines[0], HasSubstr("0x9E3779B9"));
}

TEST(SlowExhaustive, AtWireFloatsAreSampledAndSaidToBe) {
  const Results results =
      check_mutant("binary64", just_the_block("sweep/unpack/40000000", Level::wire));
  EXPECT_EQ(results.total.failed, 0U);
  EXPECT_THAT(
      terminal_report(results, false),
      HasSubstr(
          "0 inputs swept, 0 tables; functions of floats were only sampled, on 1,024 inputs"));
  EXPECT_THAT(failed_rules(check_mutant("binary64", just_the_block("sweep/unpack/40000000"))),
              Contains("ROT-13"));
}

TEST(Exhaustive, PutsTheTablesThroughTable) {
  const Results results = check_codec([] { return std::make_unique<ReferenceCodec>(); },
                                      just_the_block("sweep/table/batch-144"));
  EXPECT_EQ(results.exhaustive.value().tables, 593'775U % 4096);
}

TEST(Exhaustive, RequestsAreSizedToTheAdaptersSpeed) {
  SizeNoting subject([] { return std::make_unique<Plodding>(); });
  EXPECT_FALSE(Sweeper(subject, 0.1).first_wrong_piece({Swept::widen, 5, 0, Word{1} << 17}));
  EXPECT_LE(subject.largest, 20'000U);  // a fifth of the timeout
}

TEST(Exhaustive, TakesRawReplies) {
  std::vector<std::string> arguments = exhaustive_arguments("sweep/widen/w5/00000000");
  arguments.insert(arguments.end(), {"--", POSEWIRE_PYTHON,
                                     source_path("conformance/kits/python/example_adapter.py")});
  const Ran ran = run_posewire(arguments);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("131,072 inputs swept"));
  EXPECT_THAT(ran.out, Not(HasSubstr("CONFORMS")));
}

TEST(Exhaustive, NeedsSweepAndALevelAboveBehaviour) {
  const Ran ran =
      run_posewire({"check", "--exhaustive", "--", POSEWIRE_PYTHON,
                    source_path("conformance/tests/fixtures/unruly_adapter.py"), "behaves"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("needs the `sweep` operation"));
  EXPECT_EQ(run_posewire(check_of_mutant("fused", {"--exhaustive", "--level", "behaviour"})).status,
            2);
}

TEST(Exhaustive, ProgressShowsTheTimeLeft) {
  EXPECT_EQ(progress_line(0.5, 90, true),
            "[###############---------------]  50 %, 1 min 30 s left");
  EXPECT_EQ(progress_line(0.25, 3600, false), " 25 %, 3 h 0 min left");
}

TEST(SlowShards, MergeToTheWholeRunAndNeedEveryShard) {
  const auto shard = [](int index, int count, std::uint64_t seed = kDefaultSeed) {
    CheckOptions options = scoped(Level::exact, {"narrowing", "record"});
    options.shard = {index, count};
    options.cases = 10;
    options.seed = seed;
    return read_json_report(TextFile::from_memory(
        "shard", json_report(check_mutant("no-midpoint-at-width-9", options))));
  };
  const Results whole = shard(1, 1);
  const std::vector<Results> shards = {shard(2, 3), shard(1, 3), shard(3, 3)};
  const Results merged = merge_shards(shards);
  EXPECT_EQ(merged.total, whole.total);
  EXPECT_EQ(failed_rules(merged), failed_rules(whole));
  EXPECT_EQ(verdict_of(merged).detail, verdict_of(whole).detail);

  EXPECT_THAT(error_of([&] {
                merge_shards({shards[0], shards[1]});
              }),
              HasSubstr("no verdict: of 3 shards, missing are: 3"));
  EXPECT_THAT(error_of([&] { merge_shards({shards[0], shards[0]}); }), HasSubstr("given twice"));
  EXPECT_THAT(error_of([&] {
                merge_shards({shards[0], shards[1], shard(3, 3, 2)});
              }),
              HasSubstr("--seed"));
}

}  // namespace posewire::suite
