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

// `option` is for messages.
int find_joint(const Skeleton& skeleton, std::string_view wanted, std::string_view option);
// The joints with these names, or the default selection if there are none.
std::vector<int> select_joints(const Skeleton& skeleton, const std::vector<std::string>& names);

struct LengthUnit {
  std::string_view name;
  double metres = 1;
};
inline constexpr LengthUnit kMetre = {"m", 1};

LengthUnit find_unit(std::string_view name, std::string_view option);
// A positive distance in the clip's units, from "1.4" or "2cm".
double parse_distance(std::string_view text, const std::optional<LengthUnit>& clip_unit,
                      std::string_view option);

}  // namespace posewire::suite
