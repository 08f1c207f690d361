#include "motion/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "posewire/selection.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

std::vector<int> answering_to(std::string_view wanted, const std::vector<std::string>& names) {
  std::vector<int> found;
  for (int leniency = 0; leniency < 3 && found.empty(); ++leniency) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string name = names[i].substr(leniency == 2 ? names[i].find_last_of(":|") + 1 : 0);
      if (leniency == 0 ? name == wanted : lower(name) == lower(wanted))
        found.push_back(static_cast<int>(i));
    }
  }
  return found;
}

int find_joint(const Skeleton& skeleton, std::string_view wanted, std::string_view option) {
  std::vector<std::string> names;
  for (const Joint& joint : skeleton.joints) names.push_back(joint.name);
  const std::vector<int> found = answering_to(trim(wanted), names);
  if (found.size() == 1) return found[0];
  if (!found.empty())
    throw InputError(
        fmt::format("{}: {} joints answer to {}", option, found.size(), in_quotes(wanted)));
  throw InputError(fmt::format("{}: the clip has no joint {}{}", option, in_quotes(wanted),
                               printable(suggestion(wanted, names))));
}

std::vector<int> select_joints(const Skeleton& skeleton, const std::vector<std::string>& names) {
  if (names.size() > kSlots)
    throw InputError(fmt::format("--joints: {} are named, and a pose has 24 slots", names.size()));
  std::vector<int> selection;
  for (const std::string& name : names) {
    const int joint = find_joint(skeleton, name, "--joints");
    if (std::find(selection.begin(), selection.end(), joint) != selection.end())
      throw InputError("--joints: " + in_quotes(name) + " is named twice");
    selection.push_back(joint);
  }
  if (!selection.empty()) return selection;
  std::vector<int> parents;
  for (const Joint& joint : skeleton.joints) parents.push_back(joint.parent);
  return default_selection(parents);
}

LengthUnit find_unit(std::string_view name, std::string_view option) {
  for (const LengthUnit& unit :
       {LengthUnit{"mm", 0.001}, {"cm", 0.01}, kMetre, {"in", 0.0254}, {"ft", 0.3048}}) {
    if (lower(trim(name)) == unit.name) return unit;
  }
  throw InputError(
      fmt::format("{}: the units are mm, cm, m, in and ft, not {}", option, in_quotes(name)));
}

double parse_distance(std::string_view text, const std::optional<LengthUnit>& clip_unit,
                      std::string_view option) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = parse_real(trim(text.substr(0, digits)));
  if (!number || *number < 1 / kMaxCoordinate || *number > kMaxCoordinate)
    throw InputError(fmt::format("{} takes a distance above 0, such as 1.4 or 2cm, not {}", option,
                                 in_quotes(text)));
  if (trim(text.substr(digits)).empty()) return *number;
  const LengthUnit unit = find_unit(text.substr(digits), option);
  if (!clip_unit) {
    throw InputError(fmt::format(
        "{} {}: the clip does not say what its unit is; give it, as in --unit cm, or leave off the "
        "\"{}\"",
        option, printable(text), unit.name));
  }
  return *number * (unit.metres / clip_unit->metres);
}

}  // namespace posewire::suite
