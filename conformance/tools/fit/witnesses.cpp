#include "fit/witnesses.hpp"

#include <algorithm>
#include <utility>

namespace posewire::suite {
namespace {

constexpr double kWorthWatching = 0.9;  // of the budget
constexpr int kMostLearntAtOnce = 12;
constexpr std::size_t kMostLinksToEnumerate = 5;

int width_of_step(int step) { return step == 0 ? kUnsent : Width::MinBits + step - 1; }
int step_of_width(int width) { return std::max(width - Width::MinBits + 1, 0); }

}  // namespace

Witnesses::Witnesses(const Footage& footage, ErrorBudget budget, bool on_frames_only,
                     KeepSearching poll)
    : footage_(footage),
      budget_(std::move(budget)),
      on_frames_only_(on_frames_only),
      poll_(std::move(poll)),
      moved_by_(footage.motion().names.size()),
      passed_up_(moved_by_.size() + 1, Position(0)) {}

std::vector<int> Witnesses::joints_of(int witness) const {
  std::vector<int> joints;
  for (const Link& link : witnesses_[witness].links) joints.push_back(link.joint);
  return joints;
}

double Witnesses::share(int witness, const JointWidths& widths) {
  const Witness& own = witnesses_[witness];
  for (const Link& link : own.links) {
    passed_up_[link.parent + 1] +=
        moved(link.steps[step_of_width(widths[link.joint])], passed_up_[link.joint + 1]);
    passed_up_[link.joint + 1] = Position(0);
  }
  return glm::distance(std::exchange(passed_up_[0], Position(0)), own.truth) / own.allowance;
}

double Witnesses::worst_share(const JointWidths& widths) {
  double worst = 0;
  for (int witness = 0; witness < size(); ++witness)
    worst = std::max(worst, share(witness, widths));
  return worst;
}

bool Witnesses::holds(const JointWidths& widths, double scale) {
  if (!passes_audit(widths, scale, false)) return false;
  if (scale == 1) audited_.insert(widths);
  return true;
}

bool Witnesses::holds_at_a_glance(const JointWidths& widths, double scale) {
  return passes_audit(widths, scale, true);
}

bool Witnesses::passes_audit(const JointWidths& widths, double scale, bool is_glance) {
  const double limit = scale * kWholeBudget;
  if (worst_share(widths) > limit) return false;
  if (audited_.contains(widths)) return true;
  const std::vector<SkinMiss> peaks = audit(
      footage_, budget_, widths,
      {.is_glance = is_glance, .between_frames = !on_frames_only_, .limit = limit}, random_, poll_);
  const bool passes = budget_.share(budget_.tightest(peaks)) <= limit;
  if (!passes || !is_glance) learn(peaks, widths);
  return passes;
}

void Witnesses::learn(const std::vector<SkinMiss>& misses, const JointWidths& widths) {
  int count = 0;
  for (const SkinMiss& miss : misses) {
    if (budget_.share(miss) < kWorthWatching || ++count > kMostLearntAtOnce) continue;
    Witness& added = witnesses_.emplace_back(witness_of(miss));
    for (const Link& link : added.links) moved_by_[link.joint].push_back(size() - 1);
    // Far from the origin the audit's sums and ours round apart, and the search would go in
    // circles.
    const double ours = share(size() - 1, widths) / budget_.share(miss);
    if (ours < 1 - 1e-10) added.allowance *= std::max(ours, 1e-10);
  }
}

Witnesses::Witness Witnesses::witness_of(const SkinMiss& miss) const {
  const Skeleton& skeleton = footage_.skeleton(miss.moment.clip);
  const Mesh& mesh = footage_.mesh(miss.moment.clip);
  const Frame frame = footage_.pose(miss.moment);
  const std::vector<Affine> world = placed(skeleton, frame);
  Witness witness{.allowance = budget_.of(miss.joint)};

  // For each joint: its own pull on the vertex, and in w the weight of all pulls at or below it.
  std::vector<glm::dvec4> pulls(world.size() + 1, glm::dvec4(0));
  std::vector<bool> has_link_below(world.size() + 1);
  const Vertex& vertex = mesh.parts().vertices[miss.vertex];
  for (const Vertex::Pull& pull : vertex.pulls) {
    const int joint = mesh.parts().anchors[pull.anchor].joint;
    const Position local = moved(mesh.binding(pull.anchor, frame), vertex.place);
    pulls[joint + 1] += pull.weight * glm::dvec4(local, 1);
    witness.truth += pull.weight * moved(world[joint], local);
  }
  for (auto joint = skeleton.parents_first.rbegin(); joint != skeleton.parents_first.rend();
       ++joint) {
    const glm::dvec4 own = pulls[*joint + 1];
    const int parent = skeleton.joints[*joint].parent;
    if (!has_link_below[*joint + 1] && Position(own) == Position(0)) {  // turning it moves nothing
      pulls[parent + 1] += own.w * glm::dvec4(frame.mounts[*joint][3], 1);
      continue;
    }
    pulls[parent + 1].w += own.w;
    has_link_below[parent + 1] = true;
    Link& link = witness.links.emplace_back(Link{*joint, parent});
    for (int step = 0; step <= kWidthChoices; ++step) {
      link.steps[step] = turned(
          frame.mounts[*joint],
          footage_.shown(miss.moment.clip, *joint, frame.rotations[*joint], width_of_step(step)));
      link.steps[step][3] = link.steps[step] * own;
    }
  }
  witness.truth -= Position(pulls[0]);
  return witness;
}

bool Witnesses::prove_impossible() {
  JointWidths widths(moved_by_.size());
  for (int witness = 0; witness < size() && poll_(); ++witness) {
    if (witnesses_[witness].links.size() <= kMostLinksToEnumerate && !can_pass(witness, 0, widths))
      return true;
  }
  return false;
}

bool Witnesses::can_pass(int witness, std::size_t link, JointWidths& widths) {
  if (link == witnesses_[witness].links.size()) return share(witness, widths) <= kWholeBudget;
  for (int step = kWidthChoices; step >= 0; --step) {
    widths[witnesses_[witness].links[link].joint] = width_of_step(step);
    if (can_pass(witness, link + 1, widths)) return true;
  }
  return false;
}

}  // namespace posewire::suite
