// docs/fit.md has the figures. POSEWIRE_MOTION may name a folder with the CMU clips.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "bench.hpp"
#include "support/output_file.hpp"
#include "support/random.hpp"

namespace posewire::suite {
namespace {

// A figure of 24 joints that all move, which is the hard case: records then compete with deltas.
void write_dance(const std::string& path, int frames) {
  constexpr int kJoints = 24;
  Random random("dance");
  std::string text =
      R"({"rate":30,"parents":[-1,0,1,2,3,4,3,6,7,8,3,10,11,12,0,14,15,16,0,18,19,20,)"
      R"(9,13],"offsets":[)";
  std::vector<double> speeds;
  for (int part = 0; part < 3 * kJoints; ++part) {
    speeds.push_back(0.15 + 0.08 * random.signed_unit());
    text += fmt::format("{}{:.3f}",
                        part == 0       ? "["
                        : part % 3 == 0 ? "],["
                                        : ",",
                        15 * random.signed_unit());
  }
  text += "]]}\n";
  for (int frame = 0; frame < frames; ++frame) {
    for (int part = 0; part < 3 * kJoints; ++part) {
      text += fmt::format("{}{:.5f}",
                          part == 0       ? "[["
                          : part % 3 == 0 ? ",1],["
                                          : ",",
                          0.2 * std::sin(speeds[part] * frame + part));
    }
    text += ",1]]\n";
  }
  write_file(path, text);
}

void add_fit_benchmarks() {
  for (const int frames : {1000, 10'000}) {
    const std::string clip = bench_file(fmt::format("dance-{}.jsonl", frames));
    add_program(fmt::format("fit, {} frames", frames), 2, {"fit", clip, "--within", "2"}, 0,
                [clip, frames] { write_dance(clip, frames); });
  }
  add_program("measure, 1000 frames", 2, {"measure", bench_file("dance.jsonl")}, 0,
              [] { write_dance(bench_file("dance.jsonl"), 1000); });
  add_ratio("fit, 10000 frames", "fit, 1000 frames", "at most 11");
  add_ratio("fit, 1000 frames", "measure, 1000 frames", "at most 20");

  const char* folder = std::getenv("POSEWIRE_MOTION");
  if (folder == nullptr) return;
  for (const auto& [clip, within] : {std::pair{"walk", "0.75"},
                                     {"walk", "1.4"},
                                     {"walk", "2.6"},
                                     {"leap", "0.75"},
                                     {"leap", "1.45"},
                                     {"leap", "2.65"}}) {
    add_program(fmt::format("fit, {} within {}", clip, within), 2,
                {"fit", fmt::format("{}/cmu-{}.bvh", folder, clip), "--within", within});
  }
}

const Benchmarks kFitBenchmarks(add_fit_benchmarks);

}  // namespace
}  // namespace posewire::suite
