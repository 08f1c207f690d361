#include <fmt/format.h>

#include <algorithm>

#include "judges/chapters.hpp"
#include "judges/geometry.hpp"
#include "judges/rotation.hpp"

namespace posewire::suite {
namespace {

bool has_joint(const auto& request, int joint) {
  return joint >= 0 && static_cast<std::size_t>(joint) < request.rig.size();
}

// A result near the right one is a fault of the arithmetic. One far from it is of another joint,
// unless it breaks only an exact rule.
Rule rotation_or(Rule misplaced, Rule fault, const Rotation& expected, const Rotation& got) {
  constexpr double kSameJointDegrees = 1;
  const bool near = degrees_between(expected, got) < kSameJointDegrees;
  return near || fault.level() == Level::exact ? fault : misplaced;
}

std::optional<Rule> captured_slot_fault(const op::Capture& request, std::size_t slot, Word expected,
                                        Word got) {
  if (slot >= request.selection.size()) return Rule("SEL-4");
  const int joint = request.selection[slot];
  const bool present = has_joint(request, joint);
  const std::optional<Rule> fault =
      packing_fault(present ? request.rig[joint] : to_bits(kIdentity), expected, got);
  if (!fault) return fault;
  return rotation_or(present ? Rule("SEL-1") : Rule("SEL-3"), *fault, to_doubles(unpack(expected)),
                     to_doubles(unpack(got)));
}

}  // namespace

void judge_answer(const Answered<op::Capture>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const std::vector<int>& selection = request.selection;
  const bool missing = std::any_of(selection.begin(), selection.begin() + expected->pose.count,
                                   [&](int joint) { return !has_joint(answered.request, joint); });
  judgement.cover({"SEL-1", "SEL-2"});
  judgement.cover_if(missing, "SEL-3");
  judgement.cover_if(selection.size() < kSlots, "SEL-4");
  if (!both_accept(answered, missing ? Rule("SEL-3") : Rule("SEL-1"), judgement)) return;

  if (got->pose.count != expected->pose.count) {
    judgement.fail(
        "SEL-2", {describe(request), {difference("count", expected->pose.count, got->pose.count)}});
  }
  for (std::size_t slot = 0; slot < kSlots; ++slot) {
    const Word right = expected->pose.packed[slot];
    const Word wrong = got->pose.packed[slot];
    if (right == wrong) continue;
    Message message{describe(request)};
    const std::string joint =
        slot < selection.size() ? fmt::format("joint {}", selection[slot]) : "unused";
    compare_fields(message, fmt::format("slot {} ({}), ", slot, joint), 10, right, wrong);
    judgement.fail(captured_slot_fault(request, slot, right, wrong).value(), message);
  }
}

void judge_answer(const Answered<op::Apply>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  judgement.cover({"SEL-5", "SEL-6", "SEL-7"});
  if (!both_accept(answered, "SEL-5", judgement)) return;
  const std::string where = fmt::format("{}, count {}", describe(request), request.pose.count);
  if (got->mismatch != expected->mismatch) {
    judgement.fail("SEL-7", {where,
                             {difference("mismatch", fmt::format("{}", expected->mismatch),
                                         fmt::format("{}", got->mismatch))}});
  }

  std::vector<std::optional<std::size_t>> slot_of(request.rig.size());
  const auto slots = std::min<std::size_t>({request.selection.size(), request.pose.count, kSlots});
  for (std::size_t slot = 0; slot < slots; ++slot) {
    if (has_joint(request, request.selection[slot])) slot_of[request.selection[slot]] = slot;
  }
  for (std::size_t joint = 0; joint < slot_of.size(); ++joint) {
    const QuaternionBits& right = expected->rig[joint];
    const QuaternionBits& wrong = got->rig[joint];
    if (right == wrong) continue;
    Message message{where};
    if (const std::optional<std::size_t> slot = slot_of[joint]) {
      compare_components(message, fmt::format("joint {} (slot {}), ", joint, *slot), right, wrong);
      const Rule fault = unpacking_fault(request.pose.packed[*slot], right, wrong).value();
      const bool left_alone = wrong == request.rig[joint] && fault.level() != Level::exact;
      judgement.fail(left_alone ? Rule("SEL-5")
                                : rotation_or("SEL-5", fault, to_doubles(right), to_doubles(wrong)),
                     message);
    } else {
      compare_components(message, fmt::format("joint {} (not posed), ", joint), right, wrong);
      const auto unused = request.selection.begin() + static_cast<std::ptrdiff_t>(slots);
      const bool past_the_end = std::find(unused, request.selection.end(),
                                          static_cast<int>(joint)) != request.selection.end();
      judgement.fail(past_the_end ? Rule("SEL-5") : Rule("SEL-6"), message);
    }
  }
}

}  // namespace posewire::suite
