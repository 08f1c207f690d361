// The clips of one character, played one after another.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/clip.hpp"
#include "motion/names.hpp"

namespace posewire::suite {

struct ClipChoice {
  std::vector<std::string> paths;
  std::vector<std::string> animations;  // all, if none is named
  std::vector<std::string> joints;      // the default selection, if none is named
  std::optional<double> rate;
  std::optional<std::string> unit;
};

struct ClipFacts {
  std::string path;
  std::string animation;  // empty unless the file is glTF
  std::uint64_t frames = 0;
  double rate = 0;
  bool rate_is_assumed = false;

  std::string name() const { return animation.empty() ? path : path + " (" + animation + ')'; }
};

// What reports say of the motion, whatever the table.
struct MotionFacts {
  std::vector<ClipFacts> clips;
  std::size_t joints = 0;
  std::vector<int> selection;
  std::vector<std::string> slots;     // their joints' names
  std::vector<std::string> left_out;  // the joints that move and are not selected
  std::optional<LengthUnit> unit;
  std::vector<std::string> warnings;

  std::uint64_t frames() const;
  double rate() const;  // the mean, if the clips' differ
};

// A joint rests while it stays within half a degree of where it was. Both have unit length.
bool rests_at(const Rotation& anchor, const Rotation& rotation);

// Everything here throws InputError.
class ClipSet {
 public:
  explicit ClipSet(const ClipChoice& choice);
  // One clip that is open already.
  ClipSet(std::unique_ptr<Clip> clip, const std::vector<std::string>& joints = {});

  // Every file that is read.
  const std::vector<std::string>& files() const { return files_; }
  // The current clip's. Bone lengths and rest poses may differ between clips.
  const Skeleton& skeleton() const { return clip_->skeleton(); }
  // Complete once all is played.
  const MotionFacts& facts() const { return facts_; }

  // False after the last frame of the last clip.
  bool next(Frame& frame);
  // Of the frame that next() gave.
  bool starts_clip() const { return facts_.clips.back().frames == 1; }

 private:
  // A clip is opened when its turn comes, since a process may have only so many files open.
  struct Source {
    ClipFacts facts;
    std::function<std::unique_ptr<Clip>()> open;
  };

  void add_sources(const ClipChoice& choice);
  void keep_animations(const std::vector<std::string>& wanted, const std::vector<int>& indices);
  void select(const std::vector<std::string>& joints);
  void start(std::unique_ptr<Clip> clip, ClipFacts facts);
  void finish();

  std::vector<Source> sources_;
  std::vector<std::string> files_;
  std::optional<double> rate_;
  std::unique_ptr<Clip> clip_;
  Skeleton first_skeleton_;
  std::vector<Rotation> first_rotations_;  // of the current clip
  std::vector<bool> moves_;
  MotionFacts facts_;
};

}  // namespace posewire::suite
