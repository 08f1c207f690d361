// Samples an animation as section 3.11 and appendix C of the glTF 2.0 specification say.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

  const std::vector<float>& times = *channel.times;
  const auto next =
      static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  if (next == 0) return value(0);
  const std::size_t key = next - 1;
  if (next == times.size() || time == times[key] ||
      channel.interpolation == GltfChannel::Interpolation::step) {
    return value(key);
  }
  const double span = static_cast<double>(times[next]) - times[key];
  const double t = (time - times[key]) / span;
  const std::array<double, 4> from = value(key);
  const std::array<double, 4> to = value(next);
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
  return skeleton;
}

class AnimationClip : public Clip {
 public:
  AnimationClip(std::shared_ptr<const GltfModel> model, std::size_t animation, double rate)
      : model_(std::move(model)),
        animation_(model_->animations[animation]),
        rate_(rate),
        skeleton_(skeleton_of(model_->nodes)),
        nodes_(model_->nodes) {
    if ((animation_.last_time - animation_.first_time) * rate >= kMaxFrames)
      fail("at this rate it has more frames than the limit of " + with_commas(kMaxFrames));
  }

  const Skeleton& skeleton() const override { return skeleton_; }
  std::optional<double> rate() const override { return rate_; }

  bool next(Frame& frame) override {
    const double elapsed = static_cast<double>(given_++) / rate_;
    if (elapsed > animation_.last_time - animation_.first_time + kTimeSlack) return false;
    for (const GltfChannel& channel : animation_.channels)
      apply(channel, animation_.first_time + elapsed);

    frame.rotations.resize(skeleton_.joints.size());
    frame.mounts.resize(skeleton_.joints.size());
    std::vector<Affine> since_joint;  // for each node, from the last joint's rotation to its end
    for (const GltfNode& node : nodes_) {
      Affine mount = node.parent < 0 ? Affine(1) : since_joint[node.parent];
      mount[3] = moved(mount, node.translation);
      Affine& end =
          since_joint.emplace_back(node.joint < 0 ? turned(mount, node.rotation) : Affine(1));
      for (int axis = 0; axis < 3; ++axis) end[axis] *= node.scale[axis];
      if (node.joint < 0) continue;
      frame.rotations[node.joint] = node.rotation;
      frame.mounts[node.joint] = mount;
    }
    for (const Affine& world : placed(skeleton_, frame)) {
      if (!(squared_distance(world[3], {}) <= kMaxCoordinate * kMaxCoordinate))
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
  std::uint64_t given_ = 0;
};

}  // namespace

std::unique_ptr<Clip> open_animation(std::shared_ptr<const GltfModel> model, std::size_t animation,
                                     double rate) {
  return std::make_unique<AnimationClip>(std::move(model), animation, rate);
}

}  // namespace posewire::suite
