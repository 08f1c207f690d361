// The rig and the animations of a glTF file, checked, in plain types. All here throws InputError.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "motion/clip.hpp"
#include "motion/gltf_file.hpp"

namespace posewire::suite {

// Scales, then rotates, then translates.
struct GltfNode {
  std::string name;
  int parent = -1;  // an earlier node
  int joint = -1;   // its place in the skin, if it has one
  Position translation{};
  Rotation rotation = kNoRotation;
  Position scale{1};
};

struct GltfChannel {
  enum class Path { translation, rotation, scale };
  enum class Interpolation { step, linear, cubic };

  int node = 0;
  Path path = Path::rotation;
  Interpolation interpolation = Interpolation::linear;
  GltfNumbers times;   // at least one, in order
  GltfNumbers values;  // for each time a value; if cubic, between its two tangents
};

struct GltfAnimation {
  std::string name;  // "#2" if it has none
  int index = 0;
  double first_time = 0;
  double last_time = 0;
  std::vector<GltfChannel> channels;
};

struct GltfModel {
  std::string name;                       // for messages
  std::vector<GltfNode> nodes;            // the first skin's joints, and their ancestors
  std::vector<GltfAnimation> animations;  // those with a channel on a joint; at least one
  std::vector<std::string> buffer_files;
  std::size_t skins = 0;
};

// By its first bytes, or else by its name.
bool is_gltf_file(const std::string& path);
GltfModel read_gltf(const std::string& path);
// `bytes` is .gltf or .glb. Its buffers' files are looked for beside `path`.
GltfModel parse_gltf(const std::string& path, std::string_view bytes);

std::unique_ptr<Clip> open_animation(std::shared_ptr<const GltfModel> model, std::size_t animation,
                                     double rate);

}  // namespace posewire::suite
