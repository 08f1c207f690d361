// This folder reads motion, and measures what a table does to it.
//
// A Clip is a skeleton and a run of frames, read one at a time from BVH, JSON Lines or glTF.
// cast.hpp sorts files into characters by their joints' names. A ClipSet (clip_set.hpp) plays the
// clips of one character in turn, and knows which joints are sent. measure.hpp puts each frame
// through a codec and compares what arrives with what was sent: at the joints, and on the Mesh
// (mesh.hpp), which is what a player sees. The figures go into a Measurement (measurement.hpp),
// from which the three reports are written.
//
// Whatever reads a file throws InputError, with the place and the cause.
#pragma once

#include <cstdint>
#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judges/geometry.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxJoints = 4096;
inline constexpr std::size_t kMaxDepth = 512;
inline constexpr std::uint64_t kMaxFrames = 10'000'000;
inline constexpr std::uint64_t kMaxJointFramesKept = 10'000'000;  // frames times joints
inline constexpr double kMaxCoordinate = 1e12;
inline constexpr double kMinRate = 0.001;
inline constexpr double kMaxRate = 100'000;

using Position = glm::dvec3;
// Three axes and an origin. It is a matrix, since an uneven scale shears the joints below it.
using Affine = glm::dmat4x3;

inline constexpr Rotation kNoRotation = {0, 0, 0, 1};

inline Position moved(const Affine& by, const Position& point) { return by * glm::dvec4(point, 1); }
inline Affine joined(const Affine& outer, const Affine& inner) { return outer * glm::dmat4(inner); }
inline Affine shift_by(const Position& step) { return {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, step}; }

// These take rotations of unit length, in the form that the codec uses.
Affine turned(const Affine& mount, const Rotation& rotation);
Rotation composed(const Rotation& outer, const Rotation& inner);
Rotation slerp(const Rotation& from, const Rotation& to, double share);  // along the shorter arc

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
  std::optional<double> unit;  // in metres, if a JSON Lines file says
};

// Each joint has a local rotation, which is what is sent. Its mount is where it sits on its parent:
// every translation and scale, and any node that is no joint, between the two joints' rotations.
struct Frame {
  std::vector<Rotation> rotations;
  std::vector<Affine> mounts;
  // Only glTF has these, which only the mesh needs.
  std::vector<Position> scales;  // each joint's own, after its rotation
  std::vector<Affine> props;     // where each rigid mesh sits on the joint that holds it
};

class Clip {
 public:
  virtual ~Clip() = default;
  virtual const Skeleton& skeleton() const = 0;
  virtual std::optional<double> rate() const = 0;  // frames a second, if the file says
  virtual std::uint64_t announced_frames() const { return 0; }
  // False after the last frame.
  virtual bool next(Frame& frame) = 0;
  // What was odd about the file, once all of it is read.
  virtual std::optional<std::string> warning() const { return std::nullopt; }
};

// A clip that has a pose at any time, between its frames too.
class Timeline : public Clip {
 public:
  // `position` counts frames, and need not be whole. False if it is past the end.
  virtual bool pose_at(double position, Frame& frame) = 0;
  // The positions of the file's own keys, in order. The last is the end.
  virtual std::vector<double> keys() const = 0;
  virtual Frame rest() const = 0;
  bool next(Frame& frame) final { return pose_at(static_cast<double>(given_++), frame); }

 private:
  std::uint64_t given_ = 0;
};

// Tells BVH from JSON Lines by how the file starts.
std::unique_ptr<Clip> open_clip(TextFile file);
std::unique_ptr<Clip> open_bvh(TextFile file, const std::string& first_line);
std::unique_ptr<Clip> open_json_lines(TextFile file, const std::string& first_line);

// Whether a clip that is read from text keeps its frames, so that it can go back in time.
enum class Replay { never, allowed };

// These two are for clips that are read from text, whose mounts only translate.
std::unique_ptr<Timeline> resampled(std::unique_ptr<Clip> clip, double rate,
                                    Replay replay = Replay::never);
std::unique_ptr<Clip> renumbered(std::unique_ptr<Clip> clip, std::vector<int> new_numbers);

// A second "Bone" becomes "Bone#2".
void make_names_distinct(Skeleton& skeleton);

std::string too_many_frames();
void require_room_to_keep(std::uint64_t frames, std::size_t joints);

// Each joint's place in the world.
std::vector<Affine> placed(const Skeleton& skeleton, const Frame& frame);

}  // namespace posewire::suite
