#include "motion/clip.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace posewire::suite {
namespace {

glm::dquat to_glm(const Rotation& rotation) {
  return {rotation[3], rotation[0], rotation[1], rotation[2]};
}

Rotation from_glm(const glm::dquat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

class Resampled : public Clip {
 public:
  Resampled(std::unique_ptr<Clip> source, double rate, double source_frames_per_frame)
      : source_(std::move(source)),
        rate_(rate),
        source_frames_per_frame_(source_frames_per_frame) {}

  const Skeleton& skeleton() const override { return source_->skeleton(); }
  std::optional<double> rate() const override { return rate_; }
  std::optional<std::string> warning() const override { return source_->warning(); }

  bool next(Frame& frame) override {
    if (given_ == kMaxFrames)
      throw InputError(fmt::format("at this rate the clip has more frames than the limit of {}",
                                   with_commas(kMaxFrames)));
    const double wanted = static_cast<double>(given_++) * source_frames_per_frame_;
    while (static_cast<double>(read_) < wanted + 1 - 1e-9) {
      std::swap(before_, after_);
      if (!source_->next(after_)) return false;
      ++read_;
    }
    frame = after_;
    const double back = static_cast<double>(read_ - 1) - wanted;
    for (std::size_t joint = 0; back > 1e-9 && joint < frame.rotations.size(); ++joint) {
      frame.rotations[joint] = slerp(after_.rotations[joint], before_.rotations[joint], back);
      frame.mounts[joint][3] += back * (before_.mounts[joint][3] - after_.mounts[joint][3]);
    }
    return true;
  }

 private:
  std::unique_ptr<Clip> source_;
  double rate_;
  double source_frames_per_frame_;
  std::uint64_t given_ = 0;
  std::uint64_t read_ = 0;
  Frame before_;
  Frame after_;
};

}  // namespace

Affine turned(const Affine& mount, const Rotation& rotation) {
  return mount * glm::mat4_cast(to_glm(rotation));
}

Rotation composed(const Rotation& outer, const Rotation& inner) {
  return from_glm(to_glm(outer) * to_glm(inner));
}

Rotation slerp(const Rotation& from, const Rotation& to, double share) {
  return normalised(from_glm(glm::slerp(to_glm(from), to_glm(to), share)));
}

std::unique_ptr<Clip> open_clip(TextFile file) {
  const std::optional<std::string_view> line = file.next_line();
  if (!line) throw InputError(file.name() + " is empty");
  const std::string first(*line);
  if (first.starts_with("Kaydara FBX") || first.starts_with("; FBX")) {
    throw InputError(
        file.name() +
        " is FBX, which posewire does not read. Convert it to glTF: with `FBX2glTF --binary "
        "FILE`, or in Blender with File > Import > FBX, then File > Export > glTF 2.0");
  }
  const bool is_json = first.starts_with('[') || first.starts_with('{');
  return is_json ? open_json_lines(std::move(file), first) : open_bvh(std::move(file), first);
}

std::unique_ptr<Clip> resampled(std::unique_ptr<Clip> clip, double rate) {
  // Files round their frame time, as 0.008333 for 120 Hz. Left alone, that would put every sample
  // a little between two frames, and lose the last.
  const double ratio = clip->rate().value() / rate;
  const bool is_whole = std::abs(ratio - std::round(ratio)) < 1e-3 * ratio;
  return std::make_unique<Resampled>(std::move(clip), rate, is_whole ? std::round(ratio) : ratio);
}

std::vector<Affine> placed(const Skeleton& skeleton, const Frame& frame) {
  std::vector<Affine> world(skeleton.joints.size());
  for (const int joint : skeleton.parents_first) {
    const int parent = skeleton.joints[joint].parent;
    const Affine local = turned(frame.mounts[joint], frame.rotations[joint]);
    world[joint] = parent < 0 ? local : joined(world[parent], local);
  }
  return world;
}

}  // namespace posewire::suite
