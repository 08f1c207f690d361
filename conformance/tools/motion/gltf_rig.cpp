// Finds the joints in a glTF file.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "motion/gltf_reader.hpp"
#include "motion/names.hpp"
#include "support/escape.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

// Empty if `key` is absent.
std::vector<double> numbers_under(const JsonValue& node, std::string_view key, std::size_t count) {
  std::vector<double> numbers;
  for (const JsonValue& item : items_under(node, key)) numbers.push_back(item.real());
  const auto in_range = [](double number) { return std::abs(number) <= kMaxCoordinate; };
  if (numbers.empty() ||
      (numbers.size() == count && std::all_of(numbers.begin(), numbers.end(), in_range))) {
    return numbers;
  }
  throw InputError(fmt::format("`{}` must be {} numbers within 1e12", key, count));
}

// The specification allows no shear, so a matrix is a scale, a rotation and a translation.
void take_apart(const std::vector<double>& matrix, GltfNode& node) {
  glm::dmat3 axes(1);
  for (int i = 0; i < 3; ++i) {
    axes[i] = {matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
    node.scale[i] = glm::length(axes[i]);
  }
  node.translation = {matrix[12], matrix[13], matrix[14]};
  if (glm::determinant(axes) == 0) return;
  if (glm::determinant(axes) < 0) node.scale.x = -node.scale.x;  // a mirror
  for (int i = 0; i < 3; ++i) axes[i] /= node.scale[i];
  const glm::dquat turn = glm::quat_cast(axes);
  node.rotation = normalised({turn.x, turn.y, turn.z, turn.w});
}

GltfNode node_of(const JsonValue& given, int index) {
  try {
    for (const std::string_view extension : extensions_of(given)) {
      if (extension.ends_with("_constraint")) refuse_extension(extension);
    }
    GltfNode node{name_of(given, index)};
    if (const auto by = numbers_under(given, "translation", 3); !by.empty())
      node.translation = {by[0], by[1], by[2]};
    if (const auto by = numbers_under(given, "scale", 3); !by.empty())
      node.scale = {by[0], by[1], by[2]};
    if (const auto by = numbers_under(given, "rotation", 4); !by.empty()) {
      const Rotation rotation = {by[0], by[1], by[2], by[3]};
      if (dot(rotation, rotation) < 1e-12) throw InputError("`rotation` has no length");
      node.rotation = normalised(rotation);
    }
    if (const auto matrix = numbers_under(given, "matrix", 16); !matrix.empty())
      take_apart(matrix, node);
    return node;
  } catch (const InputError& error) {
    throw InputError(fmt::format("node {}: {}", index, error.what()));
  }
}

}  // namespace

std::string name_of(const JsonValue& item, int index) {
  const std::optional<JsonValue> name = item.find("name");
  return name && !name->text().empty() ? name->text().substr(0, 256) : fmt::format("#{}", index);
}

void GltfReader::read_parents() {
  const std::vector<JsonValue>& nodes = file_.list("nodes");
  parents_.assign(nodes.size(), -1);
  places_.assign(nodes.size(), -1);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const JsonValue& item : items_under(nodes[node], "children")) {
      const int child = file_.index_in("nodes", item, "node");
      if (parents_[child] >= 0) throw InputError(fmt::format("node {} has two parents", child));
      parents_[child] = node;
    }
  }
}

std::vector<int> GltfReader::line_of(int node) const {
  std::vector<int> line;
  for (int each = node; each >= 0; each = parents_[each]) {
    if (line.size() == kMaxDepth)
      throw InputError(
          fmt::format("node {} is in a cycle, or deeper than the limit of {}", node, kMaxDepth));
    line.push_back(each);
  }
  return line;
}

// A rig numbers its joints as its largest skin does, and the other skins' follow.
std::vector<GltfReader::Rig> GltfReader::skinned_rigs() {
  std::vector<Rig> skins;
  std::vector<int> listed_by(parents_.size(), -1);
  for (const JsonValue& given : file_.list("skins")) {
    const auto skin = static_cast<int>(skins.size());
    skins.push_back({{skin}});
    for (const JsonValue& item : given["joints"].items()) {
      const int node = skins.back().joints.emplace_back(file_.index_in("nodes", item, "node"));
      if (std::exchange(listed_by[node], skin) == skin)
        throw InputError(fmt::format("skin {} lists node {} twice", skin, node));
    }
  }
  sort_by_descending(skins, [](const Rig& skin) { return skin.joints.size(); });

  // Each joint belongs with the highest joint above it, and a skin ties its joints' together.
  const auto top_of = [&](int joint) {
    for (const int node : line_of(joint)) joint = listed_by[node] < 0 ? joint : node;
    return joint;
  };
  std::vector<int> rig_of_top(parents_.size(), -1);
  std::vector<int> merged_into;
  const auto leader = [&](int skin) {
    while (merged_into[skin] != skin) skin = merged_into[skin];
    return skin;
  };
  for (int skin = 0; skin < std::ssize(skins); ++skin) {
    merged_into.push_back(skin);
    for (const int joint : skins[skin].joints) {
      int& other = rig_of_top[top_of(joint)];
      const int one = leader(skin);
      const int two = other < 0 ? one : leader(other);
      other = merged_into[one] = merged_into[two] = std::min(one, two);
    }
  }
  std::vector<Rig> rigs(skins.size());
  for (int skin = 0; skin < std::ssize(skins); ++skin) {
    Rig& rig = rigs[leader(skin)];
    rig.skins.push_back(skins[skin].skins[0]);
    for (const int joint : skins[skin].joints) {
      if (std::exchange(listed_by[joint], -1) >= 0) rig.joints.push_back(joint);
    }
  }
  std::erase_if(rigs, [](const Rig& rig) { return rig.joints.empty(); });
  return rigs;
}

// Every node of every animated tree. A lone node with no mesh, such as a camera, is no character.
GltfReader::Rig GltfReader::unskinned_rig(const std::vector<bool>& is_animated) {
  std::vector<bool> is_wanted_root(parents_.size());
  for (int node = 0; node < std::ssize(parents_); ++node) {
    const JsonValue& given = file_.list("nodes")[node];
    const bool is_lone =
        parents_[node] < 0 && !given.find("mesh") && items_under(given, "children").empty();
    if (is_animated[node] && !is_lone) is_wanted_root[line_of(node).back()] = true;
  }
  Rig rig;
  for (int node = 0; node < std::ssize(parents_); ++node) {
    if (is_wanted_root[line_of(node).back()]) rig.joints.push_back(node);
  }
  if (rig.joints.empty()) throw InputError("it has no skin, and no animation moves a joint");
  return rig;
}

GltfReader::Rig GltfReader::choose_rig(const std::optional<std::string>& skin) {
  const std::vector<bool> is_animated = animated_nodes();
  std::vector<Rig> rigs = skinned_rigs();
  model_.has_skin = !rigs.empty();
  if (rigs.empty()) return unskinned_rig(is_animated);
  sort_by_descending(rigs, [&](const Rig& rig) {
    const bool moves = std::any_of(rig.joints.begin(), rig.joints.end(),
                                   [&](int node) { return is_animated[node]; });
    return rig.joints.size() + (moves ? parents_.size() : 0);
  });
  std::vector<std::string> names;
  for (const JsonValue& each : file_.list("skins"))
    names.push_back(name_of(each, static_cast<int>(names.size())));
  if (skin) {
    const std::vector<int> named = answering_to(*skin, names);
    const std::optional<std::int64_t> index =
        named.empty() ? parse_integer(skin->substr(skin->starts_with('#') ? 1 : 0)) : named[0];
    for (const Rig& rig : rigs) {
      model_.has_chosen_skin =
          std::count(rig.skins.begin(), rig.skins.end(), index.value_or(-1)) > 0;
      if (model_.has_chosen_skin) return rig;
    }
  }
  if (rigs.size() == 1) return rigs[0];
  const std::string all = excerpt(join(names, ", "), 1000);
  if (skin)
    throw InputError(fmt::format("--skin: {} is not among its skins: {}", in_quotes(*skin), all));
  model_.warnings.push_back(
      fmt::format(" has {} skeletons; that of the skin {} is used. --skin chooses among: {}",
                  rigs.size(), in_quotes(names[rigs[0].skins[0]]), all));
  return rigs[0];
}

// Adds the node to the model, after its ancestors.
int GltfReader::place(int node) {
  for (std::vector<int> line = line_of(node); !line.empty(); line.pop_back()) {
    const int each = line.back();
    if (places_[each] >= 0) continue;
    model_.nodes.push_back(node_of(file_.list("nodes")[each], each));
    places_[each] = static_cast<int>(model_.nodes.size()) - 1;
    if (parents_[each] >= 0) model_.nodes.back().parent = places_[parents_[each]];
  }
  return places_[node];
}

void GltfReader::read(const std::optional<std::string>& skin) {
  for (const JsonValue& name : file_.list("extensionsRequired")) refuse_extension(name.text());
  read_parents();
  const Rig rig = choose_rig(skin);
  if (rig.joints.size() > kMaxJoints)
    throw InputError("more joints than the limit of " + with_commas(kMaxJoints));
  for (int joint = 0; joint < std::ssize(rig.joints); ++joint) {
    const int own = place(rig.joints[joint]);
    model_.nodes[own].joint = joint;
  }
  try {
    read_mesh(rig);
  } catch (const InputError& error) {  // the bits and the angles can still be measured
    model_.mesh = {};
    model_.mesh_error = std::string("the mesh cannot be read: ") + error.what();
  }
  read_animations();
}

GltfModel parse_gltf(const std::string& path, std::string_view bytes,
                     const std::optional<std::string>& skin) {
  GltfModel model{printable(path)};
  try {
    GltfFile file(path, bytes);
    model.buffer_files = file.buffer_files();
    GltfReader(file, model).read(skin);
  } catch (const InputError& error) {
    throw InputError(model.name + ": " + error.what());
  }
  return model;
}

GltfModel read_gltf(const std::string& path, const std::optional<std::string>& skin) {
  return parse_gltf(path, model_bytes(path), skin);
}

}  // namespace posewire::suite
