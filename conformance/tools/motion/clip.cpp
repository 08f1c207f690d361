#include "motion/clip.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <map>

namespace posewire::suite {
namespace {

glm::dquat to_glm(const Rotation& rotation) {
  return {rotation[3], rotation[0], rotation[1], rotation[2]};
}

Rotation from_glm(const glm::dquat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

class Resampled : public Timeline {
 public:
  Resampled(std::unique_ptr<Clip> source, double rate, double source_frames_per_frame,
            Replay replay)
      : source_(std::move(source)),
        rate_(rate),
        source_frames_per_frame_(source_frames_per_frame),
        replay_(replay) {
    while (replay == Replay::allowed && read_one()) require_room_to_keep(read_, skeleton_size());
  }

  const Skeleton& skeleton() const override { return source_->skeleton(); }
  std::optional<double> rate() const override { return rate_; }
  std::optional<std::string> warning() const override { return source_->warning(); }

  Frame rest() const override {
    Frame frame;
    for (const Joint& joint : skeleton().joints) {
      frame.rotations.push_back(joint.rest);
      frame.mounts.push_back(shift_by(joint.offset));
    }
    return frame;
  }

  std::vector<double> keys() const override {
    std::vector<double> all(read_);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = static_cast<double>(i) / source_frames_per_frame_;
    return all;
  }

  bool pose_at(double position, Frame& frame) override {
    const double wanted = position * source_frames_per_frame_;
    const auto after = static_cast<std::uint64_t>(std::ceil(std::max(wanted - 1e-9, 0.0)));
    while (read_ <= after) {
      if (!read_one()) return false;
    }
    frame = kept(after);
    const double back = static_cast<double>(after) - wanted;
    for (std::size_t joint = 0; back > 1e-9 && joint < frame.rotations.size(); ++joint) {
      const Frame& before = kept(after - 1);
      frame.rotations[joint] = slerp(frame.rotations[joint], before.rotations[joint], back);
      frame.mounts[joint][3] += back * (before.mounts[joint][3] - frame.mounts[joint][3]);
    }
    return true;
  }

 private:
  std::size_t skeleton_size() const { return source_->skeleton().joints.size(); }
  const Frame& kept(std::uint64_t index) const { return kept_[kept_.size() - (read_ - index)]; }

  bool read_one() {
    Frame frame;
    has_ended_ = has_ended_ || !source_->next(frame);
    if (has_ended_) return false;
    if (static_cast<double>(read_++) >= kMaxFrames * source_frames_per_frame_)
      throw InputError(too_many_frames());
    if (replay_ == Replay::never && kept_.size() == 2) kept_.erase(kept_.begin());
    kept_.push_back(std::move(frame));
    return true;
  }

  std::unique_ptr<Clip> source_;
  double rate_;
  double source_frames_per_frame_;
  Replay replay_;
  std::uint64_t read_ = 0;
  bool has_ended_ = false;
  std::vector<Frame> kept_;  // the latest of the source's
};

class Renumbered : public Clip {
 public:
  Renumbered(std::unique_ptr<Clip> source, std::vector<int> numbers)
      : source_(std::move(source)), numbers_(std::move(numbers)), skeleton_(source_->skeleton()) {
    if (numbers_.size() != skeleton_.joints.size())
      throw InputError("a clip changed while it was read");
    for (Joint& joint : skeleton_.joints)
      joint.parent = joint.parent < 0 ? -1 : numbers_[joint.parent];
    for (int& joint : skeleton_.parents_first) joint = numbers_[joint];
    reorder(skeleton_.joints);
  }

  const Skeleton& skeleton() const override { return skeleton_; }
  std::optional<double> rate() const override { return source_->rate(); }
  std::optional<std::string> warning() const override { return source_->warning(); }

  bool next(Frame& frame) override {
    if (!source_->next(frame)) return false;
    reorder(frame.rotations);
    reorder(frame.mounts);
    return true;
  }

 private:
  void reorder(auto& by_joint) const {
    const auto old = by_joint;
    for (std::size_t joint = 0; joint < old.size(); ++joint) by_joint[numbers_[joint]] = old[joint];
  }

  std::unique_ptr<Clip> source_;
  std::vector<int> numbers_;
  Skeleton skeleton_;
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

std::unique_ptr<Timeline> resampled(std::unique_ptr<Clip> clip, double rate, Replay replay) {
  // Files round their frame time, as 0.008333 for 120 Hz. Left alone, that would put every sample
  // a little between two frames, and lose the last.
  const double ratio = clip->rate().value_or(rate) / rate;
  const bool is_whole = std::abs(ratio - std::round(ratio)) < 1e-3 * ratio;
  return std::make_unique<Resampled>(std::move(clip), rate, is_whole ? std::round(ratio) : ratio,
                                     replay);
}

std::unique_ptr<Clip> renumbered(std::unique_ptr<Clip> clip, std::vector<int> new_numbers) {
  return std::make_unique<Renumbered>(std::move(clip), std::move(new_numbers));
}

void make_names_distinct(Skeleton& skeleton) {
  std::map<std::string, int> uses;
  for (Joint& joint : skeleton.joints) {
    while (++uses[joint.name] > 1) joint.name += fmt::format("#{}", uses[joint.name]);
  }
}

std::string too_many_frames() {
  return "at this rate the clip has more frames than the limit of " + with_commas(kMaxFrames);
}

void require_room_to_keep(std::uint64_t frames, std::size_t joints) {
  if (frames * joints <= kMaxJointFramesKept) return;
  throw InputError(fmt::format(
      "the clips' frames times their joints pass the limit of {}; give fewer, or a lower --rate",
      with_commas(kMaxJointFramesKept)));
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
