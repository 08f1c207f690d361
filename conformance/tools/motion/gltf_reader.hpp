// Makes a GltfModel from a GltfFile. The rig, the mesh and the animations each have a source file.
#pragma once

#include "motion/gltf.hpp"

namespace posewire::suite {

// A node is its index in the file. Its place is its index in the model.
class GltfReader {
 public:
  GltfReader(GltfFile& file, GltfModel& model) : file_(file), model_(model) {}

  void read(const std::optional<std::string>& skin);

 private:
  struct Target {
    int node = 0;
    GltfChannel::Path path = GltfChannel::Path::rotation;
  };
  // Skins that share joints, or whose joints hang from each other's.
  struct Rig {
    std::vector<int> skins;
    std::vector<int> joints;
  };

  void read_parents();
  std::vector<int> line_of(int node) const;  // the node, and then its ancestors
  std::vector<Rig> skinned_rigs();
  Rig unskinned_rig(const std::vector<bool>& is_animated);
  Rig choose_rig(const std::optional<std::string>& skin);
  int place(int node);
  bool is_joint(int node) const {
    return places_[node] >= 0 && model_.nodes[places_[node]].joint >= 0;
  }

  void read_mesh(const Rig& rig);
  std::vector<Anchor> skin_anchors(const JsonValue& skin);
  void read_primitive(const JsonValue& primitive, int first_anchor, int joints_in_skin);

  std::optional<Target> target_of(const JsonValue& channel);
  std::vector<bool> animated_nodes();
  void read_channels(const JsonValue& given, GltfAnimation& animation);
  void read_animations();

  GltfFile& file_;
  GltfModel& model_;
  std::vector<int> parents_;
  std::vector<int> places_;  // -1 if the model has no use for the node
};

// "#2" for item 2 of a list, if it has no name.
std::string name_of(const JsonValue& item, int index);
// The names under an object's `extensions`.
std::vector<std::string_view> extensions_of(const JsonValue& object);
// Unless it is one that we honour, or that has nothing to do with motion.
void refuse_extension(std::string_view name);

}  // namespace posewire::suite
