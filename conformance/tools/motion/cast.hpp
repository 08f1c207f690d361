// Sorts the files that a user names into characters. Everything here throws InputError.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/mesh.hpp"
#include "motion/names.hpp"

namespace posewire::suite {

// What the receiver does with the joints that are not sent.
enum class Unsent { at_rest, animated };

struct ClipChoice {
  std::vector<std::string> paths;
  std::vector<std::string> animations;  // all, if none is named
  std::vector<std::string> joints;      // the values of --joints
  std::optional<double> rate;
  std::optional<std::string> unit;
  std::optional<std::string> skin;
  Unsent unsent = Unsent::at_rest;
  Replay replay = Replay::never;
  bool is_for_its_rig = false;  // so a model needs no animation
};

struct ClipFacts {
  std::string path;
  std::string animation;  // empty unless the file is glTF
  std::uint64_t frames = 0;
  double rate = 0;
  bool rate_is_assumed = false;

  std::string name() const { return animation.empty() ? path : path + " (" + animation + ')'; }
};

// A clip is opened when its turn comes, since a process may have only so many files open.
struct ClipSource {
  ClipFacts facts;  // its frames are those to expect, as far as the file says
  std::function<std::unique_ptr<Timeline>()> open;
  std::shared_ptr<const Mesh> mesh;  // null if its joints stand in
};

// Files with the same joints. Every clip numbers them as `skeleton` does.
struct Character {
  Skeleton skeleton;
  std::vector<ClipSource> clips;
  std::vector<std::string> paths;
  std::vector<std::string> buffer_files;
  std::vector<std::string> options;  // those that, with `paths`, choose these clips again
  std::optional<LengthUnit> unit;
  std::string difference;  // how its skeleton differs from the first character's
  std::string mesh_error;  // why one of its meshes cannot be read
  std::vector<std::string> warnings;
};

// In the order of their first files.
std::vector<Character> read_cast(const ClipChoice& choice);
// One clip that is open already.
Character character_of(std::unique_ptr<Clip> clip, Replay replay = Replay::never);

}  // namespace posewire::suite
