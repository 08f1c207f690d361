// What a player sees of a character, and how far it is from where it should be.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "motion/clip.hpp"

namespace posewire::suite {

// A time in a set of clips.
struct Moment {
  std::size_t clip = 0;
  double frame = 0;  // from the clip's start; not whole if it is between two frames
};

// The furthest that a vertex has been from its place, among those that follow one joint most.
struct SkinMiss {
  double distance = 0;
  int joint = 0;
  int vertex = -1;  // until one has been seen
  Moment moment;
};
using SkinMisses = std::vector<SkinMiss>;  // for each joint

SkinMiss furthest_of(const SkinMisses& misses);

struct BoundingBox {
  Position least{HUGE_VAL};
  Position most{-HUGE_VAL};

  void add(const Position& point) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], point[axis]);
      most[axis] = std::max(most[axis], point[axis]);
    }
  }
  int longest_axis() const {
    const Position sides = most - least;
    return sides.x >= std::max(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
  }
  double longest_side() const { return (most - least)[longest_axis()]; }
};

// Ties vertices to a joint.
struct Anchor {
  int joint = 0;
  Affine bind{1};  // from the vertices' space to the joint's
  int prop = -1;   // for a rigid mesh below the joint, its place in Frame::props
};

struct Vertex {
  struct Pull {
    int anchor = 0;
    double weight = 1;
  };
  Position place{};
  std::vector<Pull> pulls;  // the heaviest first; their weights add up to 1
  bool is_skinned = false;
};

struct MeshParts {
  std::vector<Anchor> anchors;
  std::vector<Vertex> vertices;
  std::vector<std::array<int, 3>> triangles;
  bool is_stand_in = false;
};

// For a clip with no mesh: a vertex at each joint and End Site, and a flat triangle for each bone.
MeshParts stand_in_for(const Skeleton& skeleton);

class Mesh {
 public:
  Mesh(MeshParts parts, const Skeleton& skeleton, const Frame& rest);

  const MeshParts& parts() const { return parts_; }
  // The longest side of the box around it at rest. What a skinned character holds is left out.
  double size() const { return size_; }
  int joint_of(int vertex) const {
    return parts_.anchors[parts_.vertices[vertex].pulls[0].anchor].joint;
  }

  // From the vertices' space to that of the anchor's joint, after its rotation.
  Affine binding(int anchor, const Frame& frame) const;
  // Where every vertex is, with the joints at `world`.
  std::vector<Position> places(const Frame& frame, const std::vector<Affine>& world) const;
  // Replaces each of `misses` that this frame exceeds. The greater they are, the less it looks at.
  void raise_misses(const Frame& frame, const std::vector<Affine>& truth,
                    const std::vector<Affine>& shown, Moment moment, SkinMisses& misses) const;

 private:
  // A ball around vertices that have the same anchors. If a bound on the error within the ball is
  // below the worst so far, none of them need be looked at.
  struct Ball {
    Position centre{};
    double radius = 0;
    std::vector<int> vertices;  // one of them, if it has halves
    std::vector<Ball> halves;
  };
  // What is received, less what is true, for one anchor.
  struct Gap {
    Affine at{0};
    double slope = 0;  // the most that it changes over a unit of length
  };

  Ball ball_around(std::vector<int> vertices) const;
  void look_into(const Ball& ball, const std::vector<Gap>& gaps, Moment moment,
                 SkinMiss& miss) const;

  MeshParts parts_;
  std::vector<Ball> balls_;
  double size_ = 0;
};

}  // namespace posewire::suite
