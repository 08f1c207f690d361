// What `--within` asks for.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fit/witnesses.hpp"
#include "motion/clip_set.hpp"

namespace posewire::suite {

// In the clips' units.
struct ErrorBudget {
  double distance = 0;
  std::map<int, double> by_joint;  // in place of `distance`, for a joint and its end site

  Allowances allowances(const Footage& footage, double scale = 1) const;
};

// From one DISTANCE, and any number of JOINT=DISTANCE. Throws InputError.
ErrorBudget parse_budget(const std::vector<std::string>& values, const ClipSet& clips);

}  // namespace posewire::suite
