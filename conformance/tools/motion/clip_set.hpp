// The clips of one character, played one after another.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/cast.hpp"

namespace posewire::suite {

// What reports say of the motion, whatever the table.
struct MotionFacts {
  std::vector<ClipFacts> clips;
  std::vector<std::string> names;  // of all joints
  std::vector<bool> moves;         // for each of them
  std::vector<int> selection;
  std::vector<std::string> slots;     // their joints' names
  std::vector<std::string> left_out;  // the joints that move and are not selected
  Unsent unsent = Unsent::at_rest;
  std::optional<LengthUnit> unit;
  double size = 0;  // of the first clip's mesh
  std::vector<std::string> warnings;

  std::uint64_t frames() const;
  double rate() const;  // the mean, if the clips' differ
  void select(std::vector<int> joints);
};

// A joint rests while it stays within half a degree of where it was. Both have unit length.
bool rests_at(const Rotation& anchor, const Rotation& rotation);

struct OpenClip {
  std::shared_ptr<Timeline> timeline;
  std::shared_ptr<const Mesh> mesh;  // null if there is nothing to measure distances on
};

// Everything here throws InputError.
class ClipSet {
 public:
  ClipSet(Character character, const ClipChoice& choice,
          std::vector<std::string> names_in_cast = {});
  // The files must be of one character.
  explicit ClipSet(const ClipChoice& choice);

  const Character& character() const { return character_; }
  // Every file that is read.
  std::vector<std::string> files() const;
  const JointFinder& finder() const { return finder_; }
  // The facts have the first 24 of these as their selection.
  const JointChoice& joints() const { return joints_; }
  // Complete once all is played.
  const MotionFacts& facts() const { return facts_; }
  void warn(std::string warning) { facts_.warnings.push_back(std::move(warning)); }

  // The current clip's. Bone lengths, rest poses and meshes may differ between clips.
  const OpenClip& clip() const { return clip_; }
  const Skeleton& skeleton() const { return clip_.timeline->skeleton(); }
  const Mesh& required_mesh() const;

  // False after the last frame of the last clip.
  bool next(Frame& frame);
  // Of the frame that next() gave.
  bool starts_clip() const { return facts_.clips.back().frames == 1; }
  Moment moment() const {
    return {facts_.clips.size() - 1, static_cast<double>(facts_.clips.back().frames - 1)};
  }

 private:
  void start_next_clip();

  Character character_;
  JointFinder finder_;
  JointChoice joints_;
  OpenClip clip_;
  std::vector<Rotation> first_rotations_;  // of the current clip
  MotionFacts facts_;
};

// One for each character.
std::vector<ClipSet> open_cast(const ClipChoice& choice);

}  // namespace posewire::suite
