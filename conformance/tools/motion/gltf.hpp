// The rig, the mesh and the animations of a glTF file, checked, in plain types. All here throws
// InputError.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motion/gltf_file.hpp"
#include "motion/mesh.hpp"

namespace posewire::suite {

// Scales, then rotates, then translates.
struct GltfNode {
  std::string name;
  int parent = -1;  // an earlier node
  int joint = -1;   // its place in the rig, if it has one
  int prop = -1;    // its place in Frame::props, if it is a rigid mesh below a joint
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
  double first_time = kMaxCoordinate;
  double last_time = -kMaxCoordinate;
  std::vector<GltfChannel> channels;
  bool is_wanted = true;
};

struct GltfModel {
  std::string name;                       // for messages
  std::vector<GltfNode> nodes;            // the joints and the props, and their ancestors
  std::vector<GltfAnimation> animations;  // those with a channel on a joint
  MeshParts mesh;
  std::string mesh_error;  // why it is empty, though the file has one
  bool has_skin = false;
  bool has_chosen_skin = false;  // the one that was asked for
  std::vector<std::string> buffer_files;
  std::vector<std::string> warnings;  // each follows the name
};

// By its first bytes, or else by its name.
bool is_gltf_file(const std::string& path);
// `skin` chooses among several skeletons.
GltfModel read_gltf(const std::string& path, const std::optional<std::string>& skin);
// `bytes` is .gltf or .glb. Its buffers' files are looked for beside `path`.
GltfModel parse_gltf(const std::string& path, std::string_view bytes,
                     const std::optional<std::string>& skin = std::nullopt);

Skeleton skeleton_of(const std::vector<GltfNode>& nodes);
Frame pose_of(const std::vector<GltfNode>& nodes);
std::unique_ptr<Timeline> open_animation(std::shared_ptr<const GltfModel> model,
                                         std::size_t animation, double rate);

}  // namespace posewire::suite
