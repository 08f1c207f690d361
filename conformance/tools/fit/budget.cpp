#include "fit/budget.hpp"

#include "support/escape.hpp"

namespace posewire::suite {

Allowances ErrorBudget::allowances(const Footage& footage, double scale) const {
  Allowances each;
  for (const Landmark& landmark : footage.landmarks()) {
    const auto own = by_joint.find(landmark.joint);
    each.push_back(scale * (own == by_joint.end() ? distance : own->second));
  }
  return each;
}

ErrorBudget parse_budget(const std::vector<std::string>& values, const ClipSet& clips) {
  ErrorBudget budget;
  for (const std::string& value : values) {
    const std::size_t equals = value.rfind('=');
    const double distance =
        parse_distance(value.substr(equals + 1), clips.facts().unit, "--within");
    if (equals == std::string::npos) {
      if (budget.distance > 0)
        throw InputError("--within: give one plain DISTANCE, and the others as JOINT=DISTANCE");
      budget.distance = distance;
      continue;
    }
    const std::string name = value.substr(0, equals);
    if (!budget.by_joint.emplace(find_joint(clips.skeleton(), name, "--within"), distance).second)
      throw InputError("--within: " + in_quotes(name) + " is named twice");
  }
  if (budget.distance == 0)
    throw InputError(
        "give --within DISTANCE, the error that any joint may have, as in --within 1.4");
  return budget;
}

}  // namespace posewire::suite
