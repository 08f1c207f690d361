#include "motion/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace posewire::suite {
namespace {

constexpr std::size_t kVerticesInSmallBall = 6;

}  // namespace

SkinMiss furthest_of(const SkinMisses& misses) {
  SkinMiss furthest;
  for (const SkinMiss& miss : misses) {
    if (miss.distance > furthest.distance) furthest = miss;
  }
  return furthest;
}

MeshParts stand_in_for(const Skeleton& skeleton) {
  MeshParts parts{.is_stand_in = true};
  parts.vertices.resize(skeleton.joints.size());
  for (int index = 0; index < std::ssize(skeleton.joints); ++index) {
    const Joint& joint = skeleton.joints[index];
    parts.anchors.push_back({index});
    parts.vertices[index].pulls = {{index}};
    if (joint.parent >= 0) parts.triangles.push_back({joint.parent, index, index});
    if (!joint.end_site) continue;
    const auto site = static_cast<int>(parts.vertices.size());
    parts.vertices.push_back({*joint.end_site, {{index}}});
    parts.triangles.push_back({index, site, site});
  }
  return parts;
}

Mesh::Mesh(MeshParts parts, const Skeleton& skeleton, const Frame& rest)
    : parts_(std::move(parts)) {
  std::map<std::vector<int>, std::vector<int>> by_anchors;
  bool has_skin = false;
  for (int vertex = 0; vertex < std::ssize(parts_.vertices); ++vertex) {
    std::vector<int> anchors;
    for (const Vertex::Pull& pull : parts_.vertices[vertex].pulls) anchors.push_back(pull.anchor);
    std::sort(anchors.begin() + 1, anchors.end());
    by_anchors[anchors].push_back(vertex);
    has_skin |= parts_.vertices[vertex].is_skinned;
  }
  for (const auto& [anchors, vertices] : by_anchors) balls_.push_back(ball_around(vertices));

  BoundingBox box;
  const std::vector<Position> at_rest = places(rest, placed(skeleton, rest));
  for (std::size_t vertex = 0; vertex < at_rest.size(); ++vertex) {
    if (parts_.vertices[vertex].is_skinned == has_skin) box.add(at_rest[vertex]);
  }
  size_ = box.longest_side();
}

Mesh::Ball Mesh::ball_around(std::vector<int> vertices) const {
  BoundingBox box;
  for (const int vertex : vertices) box.add(parts_.vertices[vertex].place);
  Ball ball{(box.least + box.most) / 2.0};
  const int axis = box.longest_axis();
  std::array<std::vector<int>, 2> sides;
  for (const int vertex : vertices) {
    const Position& place = parts_.vertices[vertex].place;
    ball.radius = std::max(ball.radius, glm::distance(place, ball.centre));
    sides[place[axis] < ball.centre[axis] ? 0 : 1].push_back(vertex);
  }
  if (vertices.size() > kVerticesInSmallBall && !sides[0].empty()) {
    vertices = {vertices[0]};
    for (std::vector<int>& side : sides) ball.halves.push_back(ball_around(std::move(side)));
  }
  ball.vertices.assign(vertices.begin(), vertices.end());
  return ball;
}

Affine Mesh::binding(int anchor, const Frame& frame) const {
  const Anchor& own = parts_.anchors[anchor];
  // A clip that borrows this mesh has no props, and leaves them where they rest.
  if (own.prop >= 0) return frame.props.empty() ? own.bind : frame.props[own.prop];
  if (frame.scales.empty()) return own.bind;
  const Position& scale = frame.scales[own.joint];
  return {scale * own.bind[0], scale * own.bind[1], scale * own.bind[2], scale * own.bind[3]};
}

std::vector<Position> Mesh::places(const Frame& frame, const std::vector<Affine>& world) const {
  std::vector<Affine> anchors(parts_.anchors.size());
  for (int anchor = 0; anchor < std::ssize(anchors); ++anchor)
    anchors[anchor] = joined(world[parts_.anchors[anchor].joint], binding(anchor, frame));
  std::vector<Position> all;
  for (const Vertex& vertex : parts_.vertices) {
    Position& sum = all.emplace_back(0);
    for (const Vertex::Pull& pull : vertex.pulls)
      sum += pull.weight * moved(anchors[pull.anchor], vertex.place);
  }
  return all;
}

void Mesh::raise_misses(const Frame& frame, const std::vector<Affine>& truth,
                        const std::vector<Affine>& shown, Moment moment, SkinMisses& misses) const {
  std::vector<Gap> gaps(parts_.anchors.size());
  for (int anchor = 0; anchor < std::ssize(gaps); ++anchor) {
    const int joint = parts_.anchors[anchor].joint;
    const Affine gap = joined(shown[joint] - truth[joint], binding(anchor, frame));
    gaps[anchor] = {gap, std::sqrt(glm::dot(gap[0], gap[0]) + glm::dot(gap[1], gap[1]) +
                                   glm::dot(gap[2], gap[2]))};
  }
  for (const Ball& ball : balls_) look_into(ball, gaps, moment, misses[joint_of(ball.vertices[0])]);
}

void Mesh::look_into(const Ball& ball, const std::vector<Gap>& gaps, Moment moment,
                     SkinMiss& miss) const {
  // A vertex's error is a weighted mean of its anchors' gaps, so it is at most the greatest.
  const std::vector<Vertex::Pull>& pulls = parts_.vertices[ball.vertices[0]].pulls;
  auto within = pulls.begin();
  for (; within != pulls.end(); ++within) {
    const Gap& gap = gaps[within->anchor];
    const double room = miss.distance - gap.slope * ball.radius;
    const Position at_centre = moved(gap.at, ball.centre);
    if (room < 0 || glm::dot(at_centre, at_centre) > room * room) break;
  }
  if (within == pulls.end()) return;
  for (const Ball& half : ball.halves) look_into(half, gaps, moment, miss);
  if (!ball.halves.empty()) return;
  for (const int vertex : ball.vertices) {
    Position error(0);
    for (const Vertex::Pull& pull : parts_.vertices[vertex].pulls)
      error += pull.weight * moved(gaps[pull.anchor].at, parts_.vertices[vertex].place);
    if (const double distance = glm::length(error); distance > miss.distance)
      miss = {distance, joint_of(vertex), vertex, moment};
  }
}

}  // namespace posewire::suite
