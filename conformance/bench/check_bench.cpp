#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <fstream>

#include "adapter/adapter.hpp"
#include "bench.hpp"
#include "judges/judge.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/sweep.hpp"
#include "report/reports.hpp"
#include "run/check.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

using Words = std::vector<std::string>;

const Words kCExample = {POSEWIRE_PROGRAM, "serve", "--plugin", POSEWIRE_C_EXAMPLE};
const Shard kSweptShard = {1, 41};

void require_passing(Scorer& scorer, Figures& result) {
  if (scorer.results().total.failed > 0) throw InputError("the C example failed");
  result.items = static_cast<double>(scorer.results().total.cases);
}

void vectors_with(std::size_t in_flight, Figures& result) {
  Adapter adapter({.command = kCExample, .max_in_flight = in_flight});
  Scorer scorer({});
  run_vectors(adapter, {}, scorer);
  require_passing(scorer, result);
}

// Every 17th case, since all of them would take a minute.
void process_per_case(Figures& result) {
  Scorer scorer({});
  const std::deque<VectorCase>& cases = golden_vectors().cases();
  for (std::size_t i = 0; i < cases.size(); i += 17) {
    Conversation conversation(kCExample, nullptr);
    conversation.queue(cases[i].request);
    const Reply reply = conversation.await(cases[i].request, Seconds(10), Seconds(10));
    scorer.add(judge_case(cases[i].id, {cases[i].request, reply, cases[i].reply}));
  }
  require_passing(scorer, result);
}

template <class Function>
void hash_outputs(const op::Sweep& block, Function function) {
  using Output = decltype(function(0));
  Xxh3 hash;
  std::array<Output, 2048> outputs{};
  for (Word input = block.start; input - block.start < block.count;) {
    for (Output& output : outputs) output = function(input++);
    hash.add({reinterpret_cast<const char*>(outputs.data()), sizeof outputs});
  }
  benchmark::DoNotOptimize(hash.value());
}

void bare_loop(Figures& /*result*/) {
  const std::vector<op::Sweep> blocks = sweep_blocks();
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    if (!kSweptShard.takes(number)) continue;
    const op::Sweep& block = blocks[number];
    const Width width = block.has_width() ? width_of(block.width) : Width();
    if (block.of == Swept::narrow)
      hash_outputs(block, [&](Word input) { return narrow(input, width); });
    if (block.of == Swept::widen)
      hash_outputs(block, [&](Word input) { return widen(input, width); });
    if (block.of == Swept::unpack) hash_outputs(block, unpack);
    if (block.of == Swept::position)
      hash_outputs(block,
                   [](Word input) { return kPositionScale.quantise(std::bit_cast<float>(input)); });
    if (block.of == Swept::pack)
      hash_outputs(block, [](Word input) { return pack(to_floats(swept_quaternion(input))); });
  }
}

// Two shards' reports, whose bulk is a list of known failures.
void add_merge(const std::string& name, int entries) {
  const Words files = {bench_file(name + " 1"), bench_file(name + " 2")};
  add_program(name, 3, {"report", files[0], files[1]}, 1, [=] {
    Results results = results_of_nothing({});
    results.interrupted = false;
    for (int i = 0; i < entries; ++i)
      results.known_entries.push_back({fmt::format("case/{}", i), "known.txt", true});
    for (results.shard = {1, 2}; results.shard.index <= 2; ++results.shard.index)
      std::ofstream(files[results.shard.index - 1]) << json_report(results);
  });
}

const Benchmarks kCheckBenchmarks([] {
  const std::string recording = bench_file("recording");
  add_program("check, C", 3, {"check", "--plugin", POSEWIRE_C_EXAMPLE});
  add_program("check, C, one hook", 3, {"check", "--role", "decoder", "--plugin", POSEWIRE_C_HOOK});
  add_ratio("check, C, one hook", "check, C", "at most 1");
  add_program("check, Python", 1,
              {"check", "--", POSEWIRE_PYTHON, "-B",
               POSEWIRE_SOURCE_DIR "/conformance/kits/python/example_adapter.py"});
  add_program("check, 10x cases", 1, {"check", "--cases", "2000", "--plugin", POSEWIRE_C_EXAMPLE});
  add_program("check, passing", 2, {"check", "--", POSEWIRE_PROGRAM, "serve"});
  for (const std::string mutant :
       {"no-midpoint", "msb-first", "history-17", "sender-cumulative-acks"}) {
    add_program("check, " + mutant, 1,
                {"check", "--", POSEWIRE_PROGRAM, "serve", "--mutant", mutant}, 1);
    add_ratio("check, " + mutant, "check, passing", "at most 2, plus 2 s");
  }
  add_merge("merge", 2'000);
  add_merge("merge, 10x", 20'000);
  add_ratio("merge, 10x", "merge", "at most 11");
  add_program("check, recording", 1,
              {"check", "--record", recording, "--plugin", POSEWIRE_C_EXAMPLE});
  add_program("replay", 3, {"replay", recording});
  Words tenfold(11, recording);
  tenfold[0] = "replay";
  add_program("replay, 10x", 2, tenfold);
  const std::string shard = fmt::format("{}/{}", kSweptShard.index, kSweptShard.count);
  for (const std::string jobs : {"1", "2"}) {
    add_program("exhaustive, jobs " + jobs, 1,
                {"check", "--exhaustive", "--shard", shard, "--jobs", jobs, "--", POSEWIRE_PROGRAM,
                 "serve"});
  }
  add_timed("bare loop", 1, bare_loop);
  add_timed("pipelined", 7,
            [](Figures& result) { vectors_with(AdapterOptions().max_in_flight, result); });
  add_timed("one at a time", 5, [](Figures& result) { vectors_with(1, result); });
  add_timed("process per case", 2, process_per_case);

  add_ratio("process per case", "pipelined", "at least 100");
  add_ratio("one at a time", "pipelined", "at least 2");
  add_ratio("check, 10x cases", "check, C", "at most 11");
  add_ratio("replay, 10x", "replay", "at most 11");
  add_ratio("exhaustive, jobs 1", "bare loop", "at most 1.25");
  add_ratio("exhaustive, jobs 1", "exhaustive, jobs 2", "at least 1.8");
});

}  // namespace
}  // namespace posewire::suite
