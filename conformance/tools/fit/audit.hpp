// Looks through a character's clips for the moments at which given widths do worst.
//
// Between two frames the error is a fine sawtooth, which jumps whenever a component crosses a
// level. Its peaks are too narrow for any fixed times to find. So an audit draws random times, and
// then draws more and more closely around the worst of them.
#pragma once

#include "fit/footage.hpp"
#include "motion/budget.hpp"
#include "support/random.hpp"

namespace posewire::suite {

struct AuditScope {
  bool is_glance = false;  // at some of the frames and a few other times
  bool on_frames = true;
  bool between_frames = true;
  // It ends soon after it finds more than this share of the budget, and ignores much less.
  std::optional<double> limit;
};

// The misses that come near the worst, with the greatest share first. Of those that are close
// together in time and on the mesh, only the greatest is given.
std::vector<SkinMiss> audit(const Footage& footage, const ErrorBudget& budget,
                            const JointWidths& widths, const AuditScope& scope, Random& random,
                            const KeepSearching& poll);

// The worst of every joint.
SkinMisses misses_on_frames(const Footage& footage, const JointWidths& widths,
                            const KeepSearching& poll);

}  // namespace posewire::suite
