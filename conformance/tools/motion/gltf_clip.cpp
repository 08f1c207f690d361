// Samples an animation as section 3.11 and appendix C of the glTF 2.0 specification say.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "motion/gltf.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr double kTimeSlack = 1e-6;  // key times are binary32

// A position or a scale leaves the last number at 0.
std::array<double, 4> sampled(const GltfChannel& channel, double time) {
  const bool is_rotation = channel.path == GltfChannel::Path::rotation;
  const bool is_cubic = channel.interpolation == GltfChannel::Interpolation::cubic;
  const auto element = [&](std::size_t index) {
    const std::size_t width = is_rotation ? 4 : 3;
    std::array<double, 4> numbers{};
    std::copy_n(&(*channel.values)[index * width], width, numbers.begin());
    return numbers;
  };
  const auto value = [&](std::size_t key) { return element(is_cubic ? 3 * key + 1 : key); };

  // Key times are binary32, so a key is at `time` if it is the binary32 nearest to that.
  const auto rounded = static_cast<float>(time);
  const std::vector<float>& times = *channel.times;
  const auto next = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), rounded) -
                                             times.begin());
  if (next == 0) return value(0);
  const std::size_t key = next - 1;
  if (next == times.size() || rounded == times[key] ||
      channel.interpolation == GltfChannel::Interpolation::step) {
    return value(key);
  }
  const double span = static_cast<double>(times[next]) - times[key];
  const double t = (time - times[key]) / span;
  const std::array<double, 4> from = value(key);
  const std::array<double, 4> to = value(next);
  if (from == to && !is_cubic) return from;  // exporters key every joint, moving or not
  if (is_rotation && !is_cubic) return slerp(normalised(from), normalised(to), t);
  std::array<double, 4> between{};
  for (std::size_t i = 0; i < 4; ++i) {
    between[i] = std::lerp(from[i], to[i], is_cubic ? t * t * (3 - 2 * t) : t);
    if (is_cubic)
      between[i] +=
          span * t * (t - 1) * ((t - 1) * element(3 * key + 2)[i] + t * element(3 * next)[i]);
  }
  return between;
}

class AnimationClip : public Timeline {
 public:
  AnimationClip(std::shared_ptr<const GltfModel> model, std::size_t animation, double rate)
      : model_(std::move(model)),
        animation_(model_->animations[animation]),
        rate_(rate),
        skeleton_(skeleton_of(model_->nodes)),
        nodes_(model_->nodes) {}

  const Skeleton& skeleton() const override { return skeleton_; }
  std::optional<double> rate() const override { return rate_; }
  Frame rest() const override { return pose_of(model_->nodes); }

  std::vector<double> keys() const override {
    std::vector<double> frames = {animation_.last_time};
    GltfNumbers last;
    for (const GltfChannel& channel : animation_.channels) {
      if (std::exchange(last, channel.times) == channel.times) continue;
      const std::vector<double> before = std::exchange(frames, {});
      std::set_union(before.begin(), before.end(), last->begin(), last->end(),
                     std::back_inserter(frames));
    }
    for (double& frame : frames) frame = (frame - animation_.first_time) * rate_;
    return frames;
  }

  bool pose_at(double position, Frame& frame) override {
    const double time = animation_.first_time + position / rate_;
    if (time > animation_.last_time + kTimeSlack && static_cast<float>(time) > animation_.last_time)
      return false;
    for (const GltfChannel& channel : animation_.channels) apply(channel, time);
    frame = pose_of(nodes_);
    if (position <= checked_up_to_) return true;
    checked_up_to_ = position;
    for (const Affine& world : placed(skeleton_, frame)) {
      if (!(glm::length(world[3]) <= kMaxCoordinate))
        fail("its scales put a joint beyond the limit of 1e12");
    }
    return true;
  }

 private:
  void apply(const GltfChannel& channel, double time) {
    const std::array<double, 4> value = sampled(channel, time);
    GltfNode& node = nodes_[channel.node];
    switch (channel.path) {
      case GltfChannel::Path::translation:
        node.translation = {value[0], value[1], value[2]};
        break;
      case GltfChannel::Path::scale:
        node.scale = {value[0], value[1], value[2]};
        break;
      case GltfChannel::Path::rotation:
        if (!(dot(value, value) > 1e-12))
          fail(fmt::format("at {:g} s the rotation of {} has no length", time,
                           in_quotes(node.name)));
        node.rotation = normalised(value);
    }
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(
        fmt::format("{}: animation {}: {}", model_->name, in_quotes(animation_.name), cause));
  }

  std::shared_ptr<const GltfModel> model_;
  const GltfAnimation& animation_;
  double rate_;
  Skeleton skeleton_;
  std::vector<GltfNode> nodes_;  // as they are in the latest frame
  double checked_up_to_ = -1;
};

}  // namespace

Skeleton skeleton_of(const std::vector<GltfNode>& nodes) {
  Skeleton skeleton{.has_offsets = true};
  std::vector<int> nearest_joints;  // for each node: itself, or the first above it
  for (const GltfNode& node : nodes) {
    const int above = node.parent < 0 ? -1 : nearest_joints[node.parent];
    nearest_joints.push_back(node.joint < 0 ? above : node.joint);
    if (node.joint < 0) continue;
    if (node.joint >= std::ssize(skeleton.joints)) skeleton.joints.resize(node.joint + 1);
    skeleton.joints[node.joint] = {.name = node.name, .parent = above, .rest = node.rotation};
    skeleton.parents_first.push_back(node.joint);
  }
  make_names_distinct(skeleton);
  return skeleton;
}

Frame pose_of(const std::vector<GltfNode>& nodes) {
  std::size_t joints = 0;
  std::size_t props = 0;
  for (const GltfNode& node : nodes) {
    joints += node.joint < 0 ? 0 : 1;
    props += node.prop < 0 ? 0 : 1;
  }
  Frame frame{std::vector<Rotation>(joints), std::vector<Affine>(joints),
              std::vector<Position>(joints), std::vector<Affine>(props)};
  std::vector<Affine> since_joint;  // for each node, from the last joint's rotation to its end
  since_joint.reserve(nodes.size());
  for (const GltfNode& node : nodes) {
    Affine mount = node.parent < 0 ? Affine(1) : since_joint[node.parent];
    mount[3] = moved(mount, node.translation);
    Affine& end =
        since_joint.emplace_back(node.joint < 0 ? turned(mount, node.rotation) : Affine(1));
    for (int axis = 0; axis < 3; ++axis) end[axis] *= node.scale[axis];
    if (node.prop >= 0) frame.props[node.prop] = end;
    if (node.joint < 0) continue;
    frame.rotations[node.joint] = node.rotation;
    frame.mounts[node.joint] = mount;
    frame.scales[node.joint] = node.scale;
  }
  return frame;
}

std::unique_ptr<Timeline> open_animation(std::shared_ptr<const GltfModel> model,
                                         std::size_t animation, double rate) {
  return std::make_unique<AnimationClip>(std::move(model), animation, rate);
}

}  // namespace posewire::suite
