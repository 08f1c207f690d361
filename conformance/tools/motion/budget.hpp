// What `--within` asks for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "motion/clip_set.hpp"

namespace posewire::suite {

// The greatest share of a budget that holds. The slack is for rounding, so that a budget copied
// from a table's own distance admits that table.
inline constexpr double kWholeBudget = 1 + 1e-9;

// For one character, in its clips' units.
struct ErrorBudget {
  double distance = 0;
  std::map<int, double> by_joint;  // in its place, for the vertices that follow a joint most
  std::vector<std::string> typed;  // the values that apply to this character

  double of(int joint) const;
  double share(const SkinMiss& miss) const { return miss.distance / of(miss.joint); }
  // The one that takes the greatest share.
  SkinMiss tightest(const SkinMisses& misses) const;
  bool admits(const SkinMisses& misses) const { return share(tightest(misses)) <= kWholeBudget; }
  ErrorBudget times(double scale) const;
};

// From one DISTANCE, and any number of JOINT=DISTANCE. Throws InputError, and adds warnings.
ErrorBudget parse_budget(const std::vector<std::string>& values, ClipSet& clips);

}  // namespace posewire::suite
