#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "judges/describe.hpp"
#include "properties/property.hpp"

namespace posewire::suite {
namespace {

void renumbered_rig(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.rotations(32);
  const auto joints = static_cast<int>(rig.size());
  const std::vector<int> selection = draw.numbers(kSlots + 4, 0, joints - 1);
  std::vector<int> new_number(joints);
  std::iota(new_number.rbegin(), new_number.rend(), 0);
  for (const int joint : draw.numbers(8, 0, joints - 1))
    std::swap(new_number[0], new_number[joint]);

  op::Capture other{rig, selection};
  for (int joint = 0; joint < joints; ++joint) other.rig[new_number[joint]] = rig[joint];
  for (int& joint : other.selection) joint = new_number[joint];

  const Pose first = probe.ask(op::Capture{rig, selection}).pose;
  const Pose second = probe.ask(other).pose;
  if (first == second) return;
  Account account{describe(other), {"with the joints renumbered:"}};
  compare_poses(account, first, second);
  probe.fail(account);
}

void count(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.rotations(8);
  const op::Capture request{rig, draw.selection(rig.size())};
  const std::size_t expected = std::min<std::size_t>(request.selection.size(), kSlots);
  const std::size_t got = probe.ask(request).pose.count;
  if (got != expected) probe.fail({describe(request), {difference("count", expected, got)}});
}

std::uint8_t count_near(Draw& draw, std::size_t length) {
  const int style = draw.between(0, 3);
  return static_cast<std::uint8_t>(style == 0 ? length : style == 1 ? kSlots : draw.between(0, 32));
}

void mismatch(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.rotations(8);
  const std::vector<int> selection = draw.selection(rig.size());
  Pose pose = probe.some_pose(draw);
  pose.count = count_near(draw, selection.size());
  const op::Apply request{rig, selection, pose};
  const bool got = probe.ask(request).mismatch;
  if (got == (pose.count != selection.size())) return;
  probe.fail({fmt::format("{}, count {}", describe(request), pose.count),
              {difference("mismatch", fmt::format("{}", !got), fmt::format("{}", got))}});
}

void any_capture(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.any_quaternions(32);
  probe.ask_or_refuse(op::Capture{rig, draw.selection(rig.size())});
}

void any_apply(Draw& draw, Probe& probe) {
  // No NaN: many languages cannot hold one without changing its bits.
  const std::vector<QuaternionBits> rig = draw.rotations(32);
  const std::vector<int> selection = draw.selection(rig.size());
  Pose pose = draw.any_pose();
  if (draw.one_in(2)) pose.count = count_near(draw, selection.size());
  probe.ask_or_refuse(op::Apply{rig, selection, pose});
}

}  // namespace

std::vector<Property> selection_properties() {
  constexpr Part kPart = Part::selection;
  return {{"renumbered-rig", kPart, Rule("SEL-8"), {"capture"}, renumbered_rig},
          {"count", kPart, Rule("SEL-2"), {"capture"}, count},
          {"mismatch", kPart, Rule("SEL-7"), {"pack", "apply"}, mismatch},
          {"any-capture", kPart, {}, {"capture"}, any_capture},
          {"any-apply", kPart, {}, {"apply"}, any_apply}};
}

}  // namespace posewire::suite
