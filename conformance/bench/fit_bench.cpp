// docs/fit.md has the figures. POSEWIRE_MOTION may name a folder with the CMU clips, and
// POSEWIRE_GLTF one with the characters.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "bench.hpp"
#include "support/output_file.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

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

// A waving tube around a chain of joints, with each vertex shared between two.
void write_tube(const std::string& path, int vertices) {
  constexpr int kKeys = 91;
  const int joints = 12;
  std::string bytes;
  std::vector<std::string> accessors;
  const auto add = [&](int count, int width, const auto& number_at) {
    accessors.push_back(fmt::format(
        R"({{"bufferView":0,"byteOffset":{},"componentType":{},"count":{},"type":"{}"}})",
        bytes.size(), sizeof number_at(0, 0) == 1 ? 5121 : 5126, count,
        width == 1 ? "SCALAR" : fmt::format("VEC{}", width)));
    for (int i = 0; i < count * width; ++i) {
      const auto number = number_at(i / width, i % width);
      bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
  };
  const auto height = [&](int vertex) {
    return static_cast<float>(vertex * (joints - 1.0) / vertices);
  };
  add(vertices, 3, [&](int i, int axis) {
    return axis == 1 ? height(i) : static_cast<float>(0.4 * std::sin(i + 0.785 * axis));
  });
  add(vertices, 4, [&](int i, int pull) {
    return static_cast<std::uint8_t>(pull < 2 ? static_cast<int>(height(i)) + pull : 0);
  });
  add(vertices, 4, [&](int i, int pull) {
    return pull < 2 ? std::abs(static_cast<float>(1 - pull) - std::fmod(height(i), 1.F)) : 0;
  });
  add(kKeys, 1, [](int key, int /*part*/) { return static_cast<float>(key) / 30; });
  std::vector<std::string> nodes;
  std::vector<std::string> samplers;
  std::vector<std::string> channels;
  std::vector<int> skin;
  for (int joint = 0; joint < joints; ++joint) {
    add(kKeys, 4, [&](int key, int part) {
      return static_cast<float>(
          part == 3 ? 1 : 0.15 * std::sin((0.1 + 0.02 * part) * key + joint + part));
    });
    nodes.push_back(fmt::format(R"({{"translation":[0,0.1,0],"children":[{}]}})", joint + 1));
    samplers.push_back(fmt::format(R"({{"input":3,"output":{}}})", 4 + joint));
    channels.push_back(
        fmt::format(R"({{"sampler":{0},"target":{{"node":{0},"path":"rotation"}}}})", joint));
    skin.push_back(joint);
  }
  write_file(path + ".bin", bytes);
  write_file(
      path,
      fmt::format(
          R"({{"asset":{{"version":"2.0"}},"nodes":[{0},{{"mesh":0,"skin":0}}],"skins":[{{"joints":[{1}]}}],)"
          R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}}}]}}],)"
          R"("animations":[{{"samplers":[{2}],"channels":[{3}]}}],"accessors":[{4}],)"
          R"("bufferViews":[{{"buffer":0,"byteLength":{5}}}],"buffers":[{{"uri":"{6}.bin","byteLength":{5}}}]}})",
          join(nodes, ","), join(skin, ","), join(samplers, ","), join(channels, ","),
          join(accessors, ","), bytes.size(), path.substr(path.rfind('/') + 1)));
}

std::vector<std::string> on_joints(const std::string& clip, const std::string& within) {
  return {"fit",    clip,       "--within", within,       "--joints",
          "engine", "--unsent", "animated", "--on-frames"};
}

void add_skin_benchmarks() {
  for (const int vertices : {5000, 50'000}) {
    const std::string tube = bench_file(fmt::format("tube-{}.gltf", vertices));
    add_program(fmt::format("fit, {} vertices", vertices), 1, {"fit", tube, "--within", "3%"}, 0,
                [tube, vertices] { write_tube(tube, vertices); });
  }
  add_ratio("fit, 50000 vertices", "fit, 5000 vertices", "at most 10");

  const char* folder = std::getenv("POSEWIRE_GLTF");
  if (folder == nullptr) return;
  std::vector<std::string> cast = {"fit", "--within", "3%"};
  for (const std::string name :
       {"Fox.glb", "CesiumMan.gltf", "KnightCharacter.glb", "character.gltf"}) {
    cast.push_back(fmt::format("{}/{}", folder, name));
    add_program("fit, " + name, 1, {"fit", cast.back(), "--within", "3%"});
  }
  add_program("fit, the cast of four", 1, cast);
}

void add_fit_benchmarks() {
  add_skin_benchmarks();
  for (const int frames : {1000, 10'000}) {
    const std::string clip = bench_file(fmt::format("dance-{}.jsonl", frames));
    add_program(fmt::format("fit, {} frames", frames), 2, on_joints(clip, "2"), 0,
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
                on_joints(fmt::format("{}/cmu-{}.bvh", folder, clip), within));
  }
}

const Benchmarks kFitBenchmarks(add_fit_benchmarks);

}  // namespace
}  // namespace posewire::suite
