// One character's clips, kept so that any moment of them can be looked at again.
#pragma once

#include <functional>
#include <vector>

#include "motion/clip_set.hpp"
#include "posewire/table.hpp"

namespace posewire::suite {

using BitCount = std::int64_t;

// For each joint, the width that it is sent at. Its slot makes no difference to its error.
using JointWidths = std::vector<int>;
inline constexpr int kUnsent = 0;

inline constexpr int kWidthChoices = Width::MaxBits - Width::MinBits + 1;
constexpr int lane_bits_at(int width) { return 2 + 3 * width; }  // TAB-6

// Is called often, and may throw. False once the time for searching is up.
using KeepSearching = std::function<bool()>;

class Footage {
 public:
  // Plays `clips` to their end. They must allow replay. Throws InputError.
  Footage(ClipSet& clips, const KeepSearching& poll);

  const MotionFacts& motion() const { return motion_; }
  const Skeleton& skeleton(std::size_t clip = 0) const { return clips_[clip].timeline->skeleton(); }
  const Mesh& mesh(std::size_t clip) const { return *clips_[clip].mesh; }
  // The selection that was given, or else the joints to choose from: those that move a vertex.
  const JointChoice& joints() const { return joints_; }

  // The frames that are sent, and the keys of the files that fall between them.
  const std::vector<Moment>& frames() const { return frames_; }
  const std::vector<Moment>& other_keys() const { return other_keys_; }
  // With the clips end to end, from 0 to 1. Fast motion takes more of that range, since its error
  // changes more often.
  Moment moment_at(double share) const;

  // The greatest width at which a joint's lane is as in the frame before; 3 if there is none.
  int still_up_to(std::size_t frame, int joint) const {
    return still_up_to_[frame * motion_.names.size() + joint];
  }
  // As `measure` counts them.
  double mean_bits(const Table& table, const std::vector<int>& selection) const;

  Frame pose(Moment moment) const;
  // What the receiver shows for a joint whose true rotation is `truth`.
  Rotation shown(std::size_t clip, int joint, const Rotation& truth, int width) const;
  Frame shown(std::size_t clip, Frame frame, const JointWidths& widths) const;
  void raise_misses(Moment moment, const JointWidths& widths, SkinMisses& misses) const;
  // How far the skin is off if this joint alone is held at rest, when it is furthest from its rest.
  double miss_without(int joint) const;

 private:
  void keep_joints_that_move_vertices();

  MotionFacts motion_;
  JointChoice joints_;
  std::vector<OpenClip> clips_;
  std::vector<double> ends_;    // of each clip, in its frames
  std::vector<double> starts_;  // of each frame and of the end, in the range of moment_at()
  std::vector<Moment> frames_;
  std::vector<Moment> other_keys_;
  std::vector<std::int8_t> still_up_to_;
  std::vector<Moment> furthest_from_rest_;
};

}  // namespace posewire::suite
