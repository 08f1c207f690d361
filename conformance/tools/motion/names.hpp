// Joints, animations and units as people type them. What fails throws InputError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motion/clip.hpp"

namespace posewire::suite {

// The places of the names that equal `wanted`; failing that, in any letter case; failing that,
// without a prefix such as "mixamorig:" or "Armature|".
std::vector<int> answering_to(std::string_view wanted, const std::vector<std::string>& names);

std::vector<std::string> joint_names(const Skeleton& skeleton);

struct JointChoice {
  std::vector<int> joints;
  bool is_selection = false;  // they are sent, in this order; else they are those to choose from
};

// Finds one character's joints by name, or by a pattern with `*` and `?`.
class JointFinder {
 public:
  // What only the rest of the cast has is passed over, and is no mistake.
  explicit JointFinder(const Skeleton& skeleton, std::vector<std::string> names_in_cast = {});

  // Breadth first. `option` is for messages.
  std::vector<int> find(std::string_view wanted, std::string_view option) const;
  // From the values of `--joints`.
  JointChoice choose(const std::vector<std::string>& values) const;

 private:
  std::vector<int> breadth_first_;
  std::vector<std::string> names_;  // in that order
  std::vector<std::string> names_in_cast_;
};

struct LengthUnit {
  std::string_view name;
  double metres = 1;
};
inline constexpr LengthUnit kMetre = {"m", 1};

// A unit's name, or a number of metres.
LengthUnit parse_unit(std::string_view text);
// A positive distance in the clip's units, from "1.4", "2cm", or "3%" of `size`.
double parse_distance(std::string_view text, const std::optional<LengthUnit>& clip_unit,
                      double size);

}  // namespace posewire::suite
