#include "bench.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <random>

#include "platform/fork.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {
namespace {

std::map<std::string, Figures> figures;
std::vector<std::array<std::string, 3>> ratios;
std::vector<std::function<void()>> in_this_process;

std::vector<void (*)()>& benchmark_files() {
  static std::vector<void (*)()> files;
  return files;
}

void register_now(const std::string& name, int repetitions,
                  const std::function<void(Figures&)>& work, const std::function<void()>& prepare) {
  const auto run = [=](benchmark::State& state) {
    if (prepare) prepare();
    Figures& best = figures[name];
    while (state.KeepRunning()) {
      const Stopwatch stopwatch;
      work(best);
      const double seconds = stopwatch.elapsed().count();
      best.seconds = best.seconds == 0 ? seconds : std::min(best.seconds, seconds);
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(repetitions)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void print_figures() {
  fmt::print("\n");
  for (const auto& [name, each] : figures) {
    fmt::print("{:<32}{:>8.3f} s{}{}\n", name, each.seconds,
               each.megabytes > 0 ? fmt::format("{:>8.0f} MB", each.megabytes) : "",
               each.items > 1 ? fmt::format("{:>12.0f} a second", each.items / each.seconds) : "");
  }
  fmt::print("\n");
  for (const auto& [slower, faster, target] : ratios) {
    if (!figures.contains(slower) || !figures.contains(faster)) continue;
    const auto cost = [](const Figures& each) { return each.seconds / each.items; };
    fmt::print("{:<56}{:>8.2f}   target: {}\n", fmt::format("{} / {}", slower, faster),
               cost(figures[slower]) / cost(figures[faster]), target);
  }
}

}  // namespace

Benchmarks::Benchmarks(void (*add_all)()) { benchmark_files().push_back(add_all); }

void add_timed(const std::string& name, int repetitions, const std::function<void(Figures&)>& work,
               const std::function<void()>& prepare) {
  in_this_process.emplace_back([=] { register_now(name, repetitions, work, prepare); });
}

void add_program(const std::string& name, int repetitions, std::vector<std::string> arguments,
                 int status, const std::function<void()>& prepare) {
  arguments.insert(arguments.begin(), POSEWIRE_PROGRAM);
  const auto run = [=](Figures& result) {
    const Ending ending = run_silently(arguments);
    if (ending.status != status) throw InputError("failed: " + shell_command(arguments));
    result.megabytes = static_cast<double>(ending.peak_bytes) / 1e6;
  };
  register_now(name, repetitions, run, prepare);
}

void add_ratio(const std::string& slower, const std::string& faster, const std::string& target) {
  ratios.push_back({slower, faster, target});
}

std::string bench_file(const std::string& name) {
  static const std::filesystem::path folder =
      std::filesystem::temp_directory_path() /
      fmt::format("posewire-bench-{}", std::random_device()());
  std::filesystem::create_directory(folder);
  return (folder / name).string();
}

}  // namespace posewire::suite

int main(int argc, char** argv) {
  namespace suite = posewire::suite;
  benchmark::Initialize(&argc, argv);
  for (const auto add_all : suite::benchmark_files()) add_all();
  // These come last: a child's memory is counted from this process's size when it is started.
  for (const auto& add : suite::in_this_process) add();
  benchmark::RunSpecifiedBenchmarks();
  std::filesystem::remove_all(suite::bench_file(""));
  suite::print_figures();
}
