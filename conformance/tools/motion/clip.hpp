// Motion, read a frame at a time. Everything here throws InputError with the place and the cause.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/transform.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxJoints = 4096;
inline constexpr std::size_t kMaxDepth = 512;
inline constexpr std::uint64_t kMaxFrames = 10'000'000;
inline constexpr double kMaxCoordinate = 1e12;
inline constexpr double kMinRate = 0.001;
inline constexpr double kMaxRate = 100'000;

struct Joint {
  std::string name;
  int parent = -1;  // -1 for a root
  Position offset{};
  std::optional<Position> end_site;
  Rotation rest = kNoRotation;
};

struct Skeleton {
  std::vector<Joint> joints;
  std::vector<int> parents_first;  // every joint, each after its parent
  bool has_offsets = false;
};

// For each joint, its local rotation, and all that lies between its parent's rotation and its own.
struct Frame {
  std::vector<Rotation> rotations;
  std::vector<Affine> mounts;
};

class Clip {
 public:
  virtual ~Clip() = default;
  virtual const Skeleton& skeleton() const = 0;
  virtual std::optional<double> rate() const = 0;  // frames a second, if the file says
  // False after the last frame.
  virtual bool next(Frame& frame) = 0;
  // What was odd about the file, once all of it is read.
  virtual std::optional<std::string> warning() const { return std::nullopt; }
};

// Tells BVH from JSON Lines by how the file starts.
std::unique_ptr<Clip> open_clip(TextFile file);
std::unique_ptr<Clip> open_bvh(TextFile file, const std::string& first_line);
std::unique_ptr<Clip> open_json_lines(TextFile file, const std::string& first_line);

// The same motion at another rate. `clip` must know its own, and its mounts only translate.
std::unique_ptr<Clip> resampled(std::unique_ptr<Clip> clip, double rate);

// Each joint's place in the world.
std::vector<Affine> placed(const Skeleton& skeleton, const Frame& frame);

}  // namespace posewire::suite
