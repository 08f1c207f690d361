// A witness is one vertex at one moment that has broken the budget, or nearly, for some widths.
// Most other widths that break it do so on a witness too. So the search looks at these alone,
// however long the clips and however fine the mesh, and audits only what passes them.
#pragma once

#include <set>
#include <vector>

#include "fit/audit.hpp"

namespace posewire::suite {

class Witnesses {
 public:
  Witnesses(const Footage& footage, ErrorBudget budget, bool on_frames_only, KeepSearching poll);

  const Footage& footage() const { return footage_; }
  bool on_frames_only() const { return on_frames_only_; }
  int size() const { return static_cast<int>(witnesses_.size()); }
  // The joints whose widths matter to a witness, each before its parent.
  std::vector<int> joints_of(int witness) const;
  // The witnesses that a joint moves. The caller may change their order.
  std::vector<int>& moved_by(int joint) { return moved_by_[joint]; }

  // Of the budget.
  double share(int witness, const JointWidths& widths);
  double worst_share(const JointWidths& widths);

  // Whether an audit finds the widths within `scale` times the budget. If not, they fail a witness
  // from then on.
  bool holds(const JointWidths& widths, double scale = 1);
  bool holds_at_a_glance(const JointWidths& widths, double scale = 1);
  // Makes witnesses of the first few that come near the budget, or pass it.
  void learn(const std::vector<SkinMiss>& misses, const JointWidths& widths);

  // True if some witness that few joints move fails under every choice for them.
  bool prove_impossible();

 private:
  // One joint's part in placing the vertex. It takes what the joints below pass up, adds its own
  // pull on the vertex, and passes that up to its parent.
  struct Link {
    int joint = 0;
    int parent = -1;
    std::array<Affine, 1 + kWidthChoices> steps;  // if it is unsent, and then for each width
  };
  struct Witness {
    std::vector<Link> links;
    Position truth{};
    double allowance = 0;
  };

  bool passes_audit(const JointWidths& widths, double scale, bool is_glance);
  Witness witness_of(const SkinMiss& miss) const;
  bool can_pass(int witness, std::size_t link, JointWidths& widths);

  const Footage& footage_;
  ErrorBudget budget_;
  bool on_frames_only_;
  KeepSearching poll_;
  Random random_{"audits"};
  std::vector<Witness> witnesses_;
  std::vector<std::vector<int>> moved_by_;
  std::set<JointWidths> audited_;
  std::vector<Position> passed_up_;  // to the world, and then to each joint; zero between calls
};

}  // namespace posewire::suite
