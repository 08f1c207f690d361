#include "motion/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "posewire/table.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

std::string without_prefix(const std::string& name) {
  return name.substr(name.find_last_of(":|") + 1);
}

bool is_pattern(std::string_view text) {
  return text.find_first_of("*?") != std::string_view::npos;
}

// A name comes before a pattern, since a name may hold any character.
std::vector<int> matching(std::string_view wanted, const std::vector<std::string>& names) {
  std::vector<int> found = answering_to(wanted, names);
  if (found.empty()) found = answering_to(trim(wanted), names);
  if (!found.empty()) return found;
  for (int i = 0; i < std::ssize(names); ++i) {
    if (glob_matches(trim(wanted), names[i]) ||
        glob_matches(trim(wanted), without_prefix(names[i])))
      found.push_back(i);
  }
  return found;
}

std::optional<double> length_in(std::string_view text) {
  const std::optional<double> number = parse_real(trim(text));
  return number && *number >= 1 / kMaxCoordinate && *number <= kMaxCoordinate ? number
                                                                              : std::nullopt;
}

std::optional<LengthUnit> unit_named(std::string_view name) {
  for (const LengthUnit& unit :
       {LengthUnit{"mm", 0.001}, {"cm", 0.01}, kMetre, {"in", 0.0254}, {"ft", 0.3048}}) {
    if (lower(trim(name)) == unit.name) return unit;
  }
  return std::nullopt;
}

}  // namespace

std::vector<int> answering_to(std::string_view wanted, const std::vector<std::string>& names) {
  std::vector<int> found;
  for (int leniency = 0; leniency < 3 && found.empty(); ++leniency) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string name = leniency == 2 ? without_prefix(names[i]) : names[i];
      if (leniency == 0 ? name == wanted : lower(name) == lower(wanted))
        found.push_back(static_cast<int>(i));
    }
  }
  return found;
}

std::vector<std::string> joint_names(const Skeleton& skeleton) {
  std::vector<std::string> names;
  for (const Joint& joint : skeleton.joints) names.push_back(joint.name);
  return names;
}

JointFinder::JointFinder(const Skeleton& skeleton, std::vector<std::string> names_in_cast)
    : names_in_cast_(std::move(names_in_cast)) {
  for (int next = -1; next < std::ssize(breadth_first_); ++next) {  // SEL-9, with no end at 24
    const int parent = next < 0 ? -1 : breadth_first_[next];
    for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
      if (skeleton.joints[joint].parent != parent) continue;
      breadth_first_.push_back(joint);
      names_.push_back(skeleton.joints[joint].name);
    }
  }
}

std::vector<int> JointFinder::find(std::string_view wanted, std::string_view option) const {
  std::vector<int> found = matching(wanted, names_);
  if (found.size() > 1 && !is_pattern(wanted))
    throw InputError(
        fmt::format("{}: {} joints answer to {}", option, found.size(), in_quotes(wanted)));
  if (found.empty() && matching(wanted, names_in_cast_).empty())
    throw InputError(fmt::format("{}: the clip has no joint {}{}", option, in_quotes(wanted),
                                 printable(suggestion(wanted, names_))));
  for (int& joint : found) joint = breadth_first_[joint];
  return found;
}

JointChoice JointFinder::choose(const std::vector<std::string>& values) const {
  const auto is_name = [&](std::string_view text) { return !answering_to(text, names_).empty(); };
  std::vector<std::string_view> wanted;
  std::vector<int> excluded;
  for (const std::string& value : values) {
    std::vector<std::string_view> items = split(value, ",");
    if (items.empty() || is_name(value)) items = {value};
    for (const std::string_view item : items) {
      if (is_name(item) || trim(item).find_first_of("!-") != 0) {
        wanted.push_back(item);
      } else {
        for (const int joint : find(trim(item).substr(1), "--joints")) excluded.push_back(joint);
      }
    }
  }
  JointChoice choice{wanted.empty() ? breadth_first_ : std::vector<int>()};
  bool has_pattern = false;
  for (const std::string_view item : wanted) {
    const bool is_engine = lower(trim(item)) == "engine" && !is_name(item);
    std::vector<int> found = is_engine ? breadth_first_ : find(item, "--joints");
    if (is_engine) found.resize(std::min<std::size_t>(found.size(), kSlots));
    has_pattern |= is_pattern(item);
    for (const int joint : found) {
      if (std::count(choice.joints.begin(), choice.joints.end(), joint) == 0) {
        choice.joints.push_back(joint);
      } else if (!is_engine && !is_pattern(item)) {
        throw InputError("--joints: " + in_quotes(item) + " is named twice");
      }
    }
  }
  for (const int joint : excluded) std::erase(choice.joints, joint);
  if (choice.joints.empty()) throw InputError("--joints leaves a character with no joint to send");
  choice.is_selection = !wanted.empty() && choice.joints.size() <= kSlots;
  if (!wanted.empty() && !choice.is_selection && !has_pattern)
    throw InputError(
        fmt::format("--joints: {} are named, and a pose has 24 slots", choice.joints.size()));
  return choice;
}

LengthUnit parse_unit(std::string_view text) {
  if (const std::optional<LengthUnit> unit = unit_named(text)) return *unit;
  if (const std::optional<double> metres = length_in(text)) return {"units", *metres};
  throw InputError("--unit takes mm, cm, m, in, ft or a number of metres, not " + in_quotes(text));
}

double parse_distance(std::string_view text, const std::optional<LengthUnit>& clip_unit,
                      double size) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = length_in(text.substr(0, digits));
  if (!number)
    throw InputError("--within takes a distance above 0, such as 1.4, 2cm or 3%, not " +
                     in_quotes(text));
  const std::string_view suffix = trim(text.substr(digits));
  if (suffix.empty()) return *number;
  if (suffix == "%") {
    if (!(size >= 1 / kMaxCoordinate && size <= kMaxCoordinate))
      throw InputError("--within: the character has no size at rest to take a share of");
    return *number / 100 * size;
  }
  const std::optional<LengthUnit> unit = unit_named(suffix);
  if (!unit)
    throw InputError("--within: the units are mm, cm, m, in, ft and %, not " + in_quotes(suffix));
  if (!clip_unit) {
    throw InputError(fmt::format(
        "--within {}: the clip does not say what its unit is; give it, as in --unit cm, or leave "
        "off the \"{}\"",
        printable(text), unit->name));
  }
  return *number * (unit->metres / clip_unit->metres);
}

}  // namespace posewire::suite
