#include "motion/budget.hpp"

#include "support/escape.hpp"

namespace posewire::suite {

double ErrorBudget::of(int joint) const {
  const auto own = by_joint.find(joint);
  return own == by_joint.end() ? distance : own->second;
}

SkinMiss ErrorBudget::tightest(const SkinMisses& misses) const {
  SkinMiss worst;
  for (const SkinMiss& miss : misses) {
    if (share(miss) > share(worst)) worst = miss;
  }
  return worst;
}

ErrorBudget ErrorBudget::times(double scale) const {
  ErrorBudget scaled = *this;
  scaled.distance *= scale;
  for (auto& own : scaled.by_joint) own.second *= scale;
  return scaled;
}

ErrorBudget parse_budget(const std::vector<std::string>& values, ClipSet& clips) {
  const Mesh& mesh = clips.required_mesh();
  std::vector<bool> has_vertices(clips.facts().names.size());
  for (int vertex = 0; vertex < std::ssize(mesh.parts().vertices); ++vertex)
    has_vertices[mesh.joint_of(vertex)] = true;
  ErrorBudget budget;
  for (const std::string& value : values) {
    const std::size_t equals = value.rfind('=');
    const double distance =
        parse_distance(value.substr(equals + 1), clips.facts().unit, clips.facts().size);
    if (equals == std::string::npos) {
      if (budget.distance > 0)
        throw InputError("--within: give one plain DISTANCE, and the others as JOINT=DISTANCE");
      budget.distance = distance;
      budget.typed.push_back(value);
      continue;
    }
    const std::vector<int> joints = clips.finder().find(value.substr(0, equals), "--within");
    if (!joints.empty()) budget.typed.push_back(value);
    for (const int joint : joints) {
      const std::string name = in_quotes(clips.facts().names[joint]);
      if (!budget.by_joint.emplace(joint, distance).second)
        throw InputError("--within: " + name + " is named twice");
      if (!has_vertices[joint])
        clips.warn("--within: no vertex follows " + name + " most, so its budget holds nothing");
    }
  }
  if (budget.distance == 0)
    throw InputError("give --within DISTANCE, how far the skin may be off, as in --within 3%");
  return budget;
}

}  // namespace posewire::suite
