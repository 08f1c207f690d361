// The joints, distances and units that people type. Each line is one `--within`; a text
// that ends in a comma is a `--joints`.
#include "motion/budget.hpp"

#include <cmath>

#include "parser_target.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kArm = R"(HIERARCHY
ROOT rig:Arm { OFFSET 0 0 0 CHANNELS 1 Zrotation
JOINT rig:Hand { OFFSET 1 0 0 CHANNELS 1 Zrotation
JOINT other|hand { OFFSET 1 0 0 CHANNELS 1 Zrotation End Site { OFFSET 1 0 0 } } } }
MOTION
Frames: 1
Frame Time: 0.5
0 0 0
)";

void require_distance(double distance) {
  require(std::isfinite(distance) && distance > 0, "a distance is above 0");
}

void within(std::string_view text) {
  ClipSet clips(character_of(open_clip(TextFile::from_memory("arm", kArm))), {});
  const std::vector<std::string_view> lines = split(text, "\n");
  if (text.ends_with(','))
    require(!clips.finder().choose({std::string(text)}).joints.empty(), "a joint is chosen");
  if (lines.size() == 1) require_distance(parse_distance(lines[0], kMetre, 1));
  const ErrorBudget parsed = parse_budget({lines.begin(), lines.end()}, clips);
  require_distance(parsed.distance);
  for (const auto& [joint, distance] : parsed.by_joint) {
    require(joint >= 0 && joint < std::ssize(clips.skeleton().joints), "a joint is the clip's");
    require_distance(distance);
  }
}

const ParserTarget kBudgetTarget("budget", within);

}  // namespace
}  // namespace posewire::suite
