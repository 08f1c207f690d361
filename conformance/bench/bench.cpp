// docs/performance.md says what each figure means.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "posewire/narrowing.hpp"
#include "protocol/sweep.hpp"
#include "run/check.hpp"
#include "subject/adapter.hpp"

namespace posewire::suite {
namespace {

using Words = std::vector<std::string>;

const Words kCExample = {POSEWIRE_PROGRAM, "serve", "--plugin", POSEWIRE_C_EXAMPLE};
const std::string kRecording =
    (std::filesystem::temp_directory_path() / fmt::format("posewire-bench-{}", getpid())).string();
const Shard kSweptShard = {1, 41};

struct Figures {
  double seconds = 0;  // the least of the repetitions, which is the least disturbed
  double items = 1;
  double megabytes = 0;
};
std::map<std::string, Figures> figures;

// `work` may fill in the items and the memory.
void add(const std::string& name, int repetitions, const std::function<void(Figures&)>& work) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        Figures& best = figures[name];
        while (state.KeepRunning()) {
          const auto start = std::chrono::steady_clock::now();
          work(best);
          const double seconds = Seconds(std::chrono::steady_clock::now() - start).count();
          best.seconds = best.seconds == 0 ? seconds : std::min(best.seconds, seconds);
        }
      })
      ->Iterations(repetitions)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

// Runs the program, which must succeed, and notes the memory of its largest process.
std::function<void(Figures&)> program(Words words) {
  words.insert(words.begin(), POSEWIRE_PROGRAM);
  return [words](Figures& result) mutable {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    const pid_t child = fork();
    if (child == 0) {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      _exit(execv(arguments[0], arguments.data()));
    }
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0)
      throw InputError("failed: " + join(words, " "));
    result.megabytes = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  };
}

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
    Conversation conversation(kCExample);
    conversation.queue(cases[i].request);
    scorer.add_answer(cases[i].id, cases[i].request, cases[i].reply,
                      conversation.await(cases[i].request, Seconds(10), Seconds(10)));
  }
  require_passing(scorer, result);
}

template <class Function>
void hash_outputs(const Sweep& block, Function function) {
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
  const std::vector<Sweep> blocks = sweep_blocks();
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    if (!kSweptShard.takes(number)) continue;
    const Sweep& block = blocks[number];
    const Width width = is_float_sweep(block) ? Width() : width_of(block.width);
    if (block.of == Op::narrow)
      hash_outputs(block, [&](Word input) { return narrow(input, width); });
    if (block.of == Op::widen) hash_outputs(block, [&](Word input) { return widen(input, width); });
    if (block.of == Op::unpack) hash_outputs(block, unpack);
    if (block.of == Op::pack)
      hash_outputs(block, [](Word input) { return pack(to_floats(swept_quaternion(input))); });
  }
}

void add_all() {
  // These come first: a child's memory is counted from this process's size when it is started.
  add("check, C", 3, program({"check", "--plugin", POSEWIRE_C_EXAMPLE}));
  add("check, Python", 1, program({"check", "--", POSEWIRE_PYTHON, "-B", POSEWIRE_PYTHON_EXAMPLE}));
  add("check, 10x cases", 1, program({"check", "--cases", "2000", "--plugin", POSEWIRE_C_EXAMPLE}));
  add("check, recording", 1,
      program({"check", "--record", kRecording, "--plugin", POSEWIRE_C_EXAMPLE}));
  add("replay", 3, program({"replay", kRecording}));
  Words tenfold(11, kRecording);
  tenfold[0] = "replay";
  add("replay, 10x", 2, program(tenfold));
  const std::string shard = fmt::format("{}/{}", kSweptShard.index, kSweptShard.count);
  for (const std::string jobs : {"1", "2"}) {
    add("exhaustive, jobs " + jobs, 1,
        program({"check", "--exhaustive", "--shard", shard, "--jobs", jobs, "--", POSEWIRE_PROGRAM,
                 "serve"}));
  }
  add("bare loop", 1, bare_loop);
  add("pipelined", 7,
      [](Figures& result) { vectors_with(AdapterOptions().max_in_flight, result); });
  add("one at a time", 5, [](Figures& result) { vectors_with(1, result); });
  add("process per case", 2, process_per_case);
}

void print_ratios() {
  fmt::print("\n");
  for (const auto& [name, each] : figures) {
    fmt::print(
        "{:<20}{:>8.3f} s{}{}\n", name, each.seconds,
        each.megabytes > 0 ? fmt::format("{:>8.0f} MB", each.megabytes) : "",
        each.items > 1 ? fmt::format("{:>8.0f} cases a second", each.items / each.seconds) : "");
  }
  const auto ratio = [](const std::string& slower, const std::string& faster, const char* target) {
    if (!figures.contains(slower) || !figures.contains(faster)) return;
    const auto cost = [](const Figures& each) { return each.seconds / each.items; };
    fmt::print("{:<44}{:>8.2f}   target: {}\n", slower + " / " + faster,
               cost(figures[slower]) / cost(figures[faster]), target);
  };
  fmt::print("\n");
  ratio("process per case", "pipelined", "at least 100");
  ratio("one at a time", "pipelined", "at least 2");
  ratio("check, 10x cases", "check, C", "at most 11");
  ratio("replay, 10x", "replay", "at most 11");
  ratio("exhaustive, jobs 1", "bare loop", "at most 1.25");
  ratio("exhaustive, jobs 1", "exhaustive, jobs 2", "at least 1.8");
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  posewire::suite::add_all();
  benchmark::RunSpecifiedBenchmarks();
  std::filesystem::remove(posewire::suite::kRecording);
  posewire::suite::print_ratios();
}
