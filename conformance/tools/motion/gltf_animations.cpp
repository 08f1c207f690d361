// Finds the animations that move a glTF rig.
#include <fmt/format.h>

#include <algorithm>

#include "motion/gltf_reader.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kPointerExtension = "KHR_animation_pointer";

// The place of `name` among three, or 3.
int place_among(const std::array<std::string_view, 3>& names, std::string_view name) {
  return static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin());
}

void refuse_extensions_of(const JsonValue& object) {
  for (const std::string_view name : extensions_of(object)) refuse_extension(name);
}

// Calls `read` with each animation, and names it in any error.
void for_each_animation(GltfFile& file, const auto& read) {
  int index = 0;
  for (const JsonValue& given : file.list("animations")) {
    GltfAnimation animation{name_of(given, index), index};
    ++index;
    try {
      read(given, animation);
    } catch (const InputError& error) {
      throw InputError(fmt::format("animation {}: {}", in_quotes(animation.name), error.what()));
    }
  }
}

// COLLADA2GLTF writes one clip as an animation for each node, with no name or a numbered one.
bool are_parts_of_one(const std::vector<GltfAnimation>& animations, std::size_t nodes) {
  std::vector<std::array<bool, 3>> is_driven(nodes);
  for (const GltfAnimation& animation : animations) {
    if (!animation.name.starts_with('#') && !animation.name.starts_with("animation_")) return false;
    for (const GltfChannel& channel : animation.channels) {
      bool& driven = is_driven[channel.node][static_cast<std::size_t>(channel.path)];
      if (driven || channel.node != animation.channels[0].node) return false;
      driven = true;
    }
  }
  return animations.size() > 1;
}

}  // namespace

std::vector<std::string_view> extensions_of(const JsonValue& object) {
  std::vector<std::string_view> names;
  const std::optional<JsonValue> extensions = object.find("extensions");
  if (!extensions || !extensions->is_object()) return names;
  for (const auto& member : extensions->members()) names.push_back(member.first);
  return names;
}

void refuse_extension(std::string_view name) {
  if (name == kPointerExtension) return;
  for (const std::string_view harmless : {"_material", "_texture", "_light", "_technique", "_audio",
                                          "_xmp", "_mesh_quantization", "_draco_", "VRMC_vrm"}) {
    if (name.find(harmless) != std::string_view::npos) return;
  }
  throw InputError(fmt::format(
      "it uses the extension {}, which may change the motion and is not read; export it without",
      excerpt(name)));
}

// Nothing, if the channel moves no node.
std::optional<GltfReader::Target> GltfReader::target_of(const JsonValue& channel) {
  const JsonValue target = channel["target"];
  std::string path = target["path"].text();
  std::optional<std::int64_t> node;
  if (target.find("node")) node = target["node"].natural();
  if (path == "pointer") {  // such as "/nodes/3/rotation"
    const std::string pointer = target["extensions"][kPointerExtension]["pointer"].text();
    const std::vector<std::string_view> steps = split(pointer, "/");
    if (steps.size() < 3 || steps[0] != "nodes" || steps[2] == "weights" ||
        steps[2] == "extensions" || steps[2] == "extras")
      return std::nullopt;
    node = parse_integer(steps[1]);
    path = steps[2];
    if (!node || steps.size() > 3 || path == "matrix")
      throw InputError(fmt::format("{} to {} is not read", kPointerExtension, in_quotes(pointer)));
  }
  const int kind = place_among({"translation", "rotation", "scale"}, path);
  if (!node || kind == 3) return std::nullopt;
  if (*node < 0 || *node >= std::ssize(parents_))
    throw InputError(fmt::format("there is no node {}", *node));
  return Target{static_cast<int>(*node), static_cast<GltfChannel::Path>(kind)};
}

std::vector<bool> GltfReader::animated_nodes() {
  std::vector<bool> is_animated(parents_.size());
  for_each_animation(file_, [&](const JsonValue& given, const GltfAnimation& /*animation*/) {
    refuse_extensions_of(given);
    for (const JsonValue& sampler : items_under(given, "samplers")) refuse_extensions_of(sampler);
    for (const JsonValue& channel : items_under(given, "channels")) {
      refuse_extensions_of(channel);
      refuse_extensions_of(channel["target"]);
      if (const std::optional<Target> target = target_of(channel)) is_animated[target->node] = true;
    }
  });
  return is_animated;
}

void GltfReader::read_channels(const JsonValue& given, GltfAnimation& animation) {
  const std::vector<JsonValue> samplers = items_under(given, "samplers");
  for (const JsonValue& each : items_under(given, "channels")) {
    const std::size_t index = each["sampler"].natural();
    if (index >= samplers.size()) throw InputError(fmt::format("there is no sampler {}", index));
    const JsonValue& sampler = samplers[index];
    const GltfNumbers times = file_.numbers(sampler["input"], 1);
    if (!std::is_sorted(times->begin(), times->end()))
      throw InputError(fmt::format("the times of sampler {} are out of order", index));
    animation.first_time = std::min<double>(animation.first_time, times->front());
    animation.last_time = std::max<double>(animation.last_time, times->back());

    const std::optional<Target> target = target_of(each);
    if (!target || places_[target->node] < 0) continue;
    const std::string named =
        sampler.find("interpolation") ? sampler["interpolation"].text() : "LINEAR";
    const int interpolation = place_among({"STEP", "LINEAR", "CUBICSPLINE"}, named);
    if (interpolation == 3) throw InputError("unknown interpolation " + in_quotes(named));
    const std::size_t width = target->path == GltfChannel::Path::rotation ? 4 : 3;
    const GltfChannel channel{places_[target->node], target->path,
                              static_cast<GltfChannel::Interpolation>(interpolation), times,
                              file_.numbers(sampler["output"], width)};
    const std::size_t per_key = channel.interpolation == GltfChannel::Interpolation::cubic ? 3 : 1;
    if (channel.values->size() != times->size() * per_key * width) {
      throw InputError(fmt::format("sampler {} has {} for {}", index,
                                   counted(channel.values->size() / width, "value"),
                                   counted(times->size(), "time")));
    }
    animation.channels.push_back(channel);
  }
}

void GltfReader::read_animations() {
  std::vector<GltfAnimation>& animations = model_.animations;
  for_each_animation(file_, [&](const JsonValue& given, GltfAnimation& animation) {
    for (const JsonValue& channel : items_under(given, "channels")) {
      const std::optional<Target> target = target_of(channel);
      if (!target || !is_joint(target->node)) continue;
      read_channels(given, animation);
      animations.push_back(animation);
      break;
    }
  });
  if (!are_parts_of_one(animations, model_.nodes.size())) return;
  model_.warnings.push_back(
      fmt::format(" has {} unnamed animations of one joint each; they are played as one clip",
                  animations.size()));
  for (GltfAnimation& whole = animations[0]; animations.size() > 1; animations.pop_back()) {
    const GltfAnimation& part = animations.back();
    whole.first_time = std::min(whole.first_time, part.first_time);
    whole.last_time = std::max(whole.last_time, part.last_time);
    for (const GltfChannel& channel : part.channels) whole.channels.push_back(channel);
  }
}

}  // namespace posewire::suite
