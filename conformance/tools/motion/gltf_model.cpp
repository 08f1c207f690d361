// Finds the rig and the animations in a glTF file.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "motion/gltf.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

// "#2" for item 2 of a list, if it has no name.
std::string name_of(const JsonValue& item, int index) {
  const std::optional<JsonValue> name = item.find("name");
  return name && !name->text().empty() ? name->text().substr(0, 256) : fmt::format("#{}", index);
}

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

// Returns, for each of the file's nodes, its place in `model.nodes` or -1.
std::vector<int> read_rig(GltfFile& file, GltfModel& model) {
  const std::vector<JsonValue>& nodes = file.list("nodes");
  const std::vector<JsonValue> joints =
      model.skins == 0 ? std::vector<JsonValue>() : file.list("skins")[0]["joints"].items();
  if (joints.empty())
    throw InputError("it has no skin, so no joints; export it with its mesh and armature");
  if (joints.size() > kMaxJoints)
    throw InputError("more joints than the limit of " + with_commas(kMaxJoints));
  std::vector<int> parents(nodes.size(), -1);
  for (std::size_t node = 0; node < parents.size(); ++node) {
    for (const JsonValue& item : items_under(nodes[node], "children")) {
      const int child = file.index_in("nodes", item, "node");
      if (parents[child] >= 0) throw InputError(fmt::format("node {} has two parents", child));
      parents[child] = static_cast<int>(node);
    }
  }
  std::vector<int> places(parents.size(), -1);
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    const int own = file.index_in("nodes", joints[joint], "node");
    std::vector<int> unread;
    for (int node = own; node >= 0 && places[node] < 0; node = parents[node]) {
      if (unread.size() == kMaxDepth)
        throw InputError(
            fmt::format("node {} is in a cycle, or deeper than the limit of {}", own, kMaxDepth));
      unread.push_back(node);
    }
    for (; !unread.empty(); unread.pop_back()) {
      const int node = unread.back();
      places[node] = static_cast<int>(model.nodes.size());
      model.nodes.push_back(node_of(nodes[node], node));
      if (parents[node] >= 0) model.nodes.back().parent = places[parents[node]];
    }
    int& place_in_skin = model.nodes[places[own]].joint;
    if (place_in_skin >= 0) throw InputError(fmt::format("the skin lists node {} twice", own));
    place_in_skin = static_cast<int>(joint);
  }
  return places;
}

// The place of `name` among three, or 3.
int place_among(const std::array<std::string_view, 3>& names, std::string_view name) {
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

void read_channels(GltfFile& file, const JsonValue& given, const std::vector<int>& places,
                   GltfAnimation& animation) {
  animation.first_time = kMaxCoordinate;
  animation.last_time = -kMaxCoordinate;
  const std::vector<JsonValue> samplers = items_under(given, "samplers");
  for (const JsonValue& each : items_under(given, "channels")) {
    const std::optional<JsonValue> node = each["target"].find("node");
    if (!node) continue;  // an extension's
    const std::size_t index = each["sampler"].natural();
    if (index >= samplers.size()) throw InputError(fmt::format("there is no sampler {}", index));
    const JsonValue& sampler = samplers[index];
    GltfChannel channel{places[file.index_in("nodes", *node, "node")]};
    channel.times = file.numbers(sampler["input"], 1);
    if (!std::is_sorted(channel.times->begin(), channel.times->end()))
      throw InputError(fmt::format("the times of sampler {} are out of order", index));
    animation.first_time = std::min<double>(animation.first_time, channel.times->front());
    animation.last_time = std::max<double>(animation.last_time, channel.times->back());

    const int path =
        place_among({"translation", "rotation", "scale"}, each["target"]["path"].text());
    if (channel.node < 0 || path == 3) continue;
    const std::optional<JsonValue> named = sampler.find("interpolation");
    const int interpolation =
        place_among({"STEP", "LINEAR", "CUBICSPLINE"}, named ? named->text() : "LINEAR");
    if (interpolation == 3) throw InputError("unknown interpolation " + in_quotes(named->text()));
    channel.path = static_cast<GltfChannel::Path>(path);
    channel.interpolation = static_cast<GltfChannel::Interpolation>(interpolation);
    const std::size_t width = channel.path == GltfChannel::Path::rotation ? 4 : 3;
    const std::size_t per_key = channel.interpolation == GltfChannel::Interpolation::cubic ? 3 : 1;
    channel.values = file.numbers(sampler["output"], width);
    if (channel.values->size() != channel.times->size() * per_key * width) {
      throw InputError(fmt::format("sampler {} has {} for {}", index,
                                   counted(channel.values->size() / width, "value"),
                                   counted(channel.times->size(), "time")));
    }
    animation.channels.push_back(std::move(channel));
  }
}

void read_animations(GltfFile& file, const std::vector<int>& places, GltfModel& model) {
  int index = 0;
  for (const JsonValue& given : file.list("animations")) {
    GltfAnimation animation{name_of(given, index), index};
    ++index;
    try {
      read_channels(file, given, places, animation);
    } catch (const InputError& error) {
      throw InputError(fmt::format("animation {}: {}", in_quotes(animation.name), error.what()));
    }
    if (std::any_of(animation.channels.begin(), animation.channels.end(),
                    [&](const GltfChannel& each) { return model.nodes[each.node].joint >= 0; })) {
      model.animations.push_back(std::move(animation));
    }
  }
  if (model.animations.empty()) throw InputError("no animation moves a joint of its first skin");
}

}  // namespace

GltfModel parse_gltf(const std::string& path, std::string_view bytes) {
  GltfModel model{printable(path)};
  try {
    GltfFile file(path, bytes);
    model.buffer_files = file.buffer_files();
    model.skins = file.list("skins").size();
    read_animations(file, read_rig(file, model), model);
  } catch (const InputError& error) {
    throw InputError(model.name + ": " + error.what());
  }
  return model;
}

GltfModel read_gltf(const std::string& path) { return parse_gltf(path, model_bytes(path)); }

}  // namespace posewire::suite
