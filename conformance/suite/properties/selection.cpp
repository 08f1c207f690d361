#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cases/large.hpp"
#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "judges/rotation.hpp"
#include "properties/property.hpp"
#include "support/text.hpp"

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
  Message message{describe(other), {"with the joints renumbered:"}};
  compare_poses(message, first, second);
  probe.fail(message);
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

// A codec may pack a joint with other arithmetic than `pack` does, so the last bits may differ.
bool is_the_same_rotation(const QuaternionBits& a, const QuaternionBits& b) {
  constexpr double kSameDegrees = 1;
  return a == b || degrees_between(to_doubles(a), to_doubles(b)) < kSameDegrees;
}

void captured_joints(Draw& draw, Probe& probe) {
  std::vector<QuaternionBits> rig = draw.rotations(32);
  const op::Capture request{rig, draw.selection(rig.size())};
  const Pose pose = probe.ask(request).pose;
  rig.push_back(to_bits(kIdentity));
  const std::vector<Word> words = probe.packed(rig);
  for (std::size_t slot = 0; slot < std::min<std::size_t>(request.selection.size(), kSlots);
       ++slot) {
    const int joint = request.selection[slot];
    const Word own = joint >= 0 && joint < std::ssize(request.rig) ? words[joint] : words.back();
    if (own == pose.packed[slot]) continue;
    const auto both = probe.ask(op::Unpack{{own, pose.packed[slot]}}).quaternions;
    if (is_the_same_rotation(both[0], both[1])) continue;
    probe.fail({describe(request),
                {difference(fmt::format("slot {} (joint {}), against its own pack", slot, joint),
                            hex_word(own), hex_word(pose.packed[slot]))}});
  }
}

void posed_joints(Draw& draw, Probe& probe) {
  op::Apply request{draw.rotations(32)};
  request.selection = draw.selection(request.rig.size());
  request.pose = probe.some_pose(draw);
  if (draw.one_in(3)) request.rig.push_back({0x7F800001, 0xFFA00000, 0x80000000, 1});
  const auto slots =
      probe.ask(op::Unpack{{request.pose.packed.begin(), request.pose.packed.end()}}).quaternions;
  std::vector<std::optional<QuaternionBits>> posed(request.rig.size());
  for (std::size_t slot = 0;
       slot < std::min<std::size_t>(request.selection.size(), request.pose.count); ++slot) {
    const int joint = request.selection[slot];
    if (joint >= 0 && joint < std::ssize(posed)) posed[joint] = slots[slot];
  }
  const std::vector<QuaternionBits> got = probe.ask(request).rig;
  for (std::size_t joint = 0; joint < got.size(); ++joint) {
    if (posed[joint] ? is_the_same_rotation(*posed[joint], got[joint])
                     : got[joint] == request.rig[joint])
      continue;
    Message message{describe(request)};
    compare_components(message,
                       fmt::format("joint {} ({}), ", joint,
                                   posed[joint] ? "against its own unpack" : "not posed"),
                       posed[joint].value_or(request.rig[joint]), got[joint]);
    probe.fail(message);
  }
}

void many_joints(Draw& /*draw*/, Probe& probe) {
  const op::Apply request = large_rig();
  probe.ask_or_refuse(op::Capture{request.rig, request.selection});
  probe.ask_or_refuse(request);
}

void any_capture(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.any_quaternions(32);
  probe.ask_or_refuse(op::Capture{rig, draw.selection(rig.size())});
}

void any_apply(Draw& draw, Probe& probe) {
  const std::vector<QuaternionBits> rig = draw.any_quaternions(32);
  const std::vector<int> selection = draw.selection(rig.size());
  Pose pose = draw.any_pose();
  if (draw.one_in(2)) pose.count = count_near(draw, selection.size());
  probe.ask_or_refuse(op::Apply{rig, selection, pose});
}

}  // namespace

std::vector<Property> selection_properties() {
  constexpr Part kPart = Part::selection;
  return {
      Property{"renumbered-rig", kPart, Rule("SEL-8"), {"capture"}, renumbered_rig},
      Property{"count", kPart, Rule("SEL-2"), {"capture"}, count},
      Property{"mismatch", kPart, Rule("SEL-7"), {"pack", "apply"}, mismatch},
      Property{
          "captured-joints", kPart, Rule("SEL-10"), {"pack", "unpack", "capture"}, captured_joints}
          .as_foundation(),
      Property{"posed-joints", kPart, Rule("SEL-11"), {"pack", "unpack", "apply"}, posed_joints}
          .as_foundation(),
      Property{"many-joints", kPart, {}, {"capture", "apply"}, many_joints}.once(),
      Property{"any-capture", kPart, {}, {"capture"}, any_capture},
      Property{"any-apply", kPart, {}, {"apply"}, any_apply}};
}

}  // namespace posewire::suite
