#include "judges/transform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "judges/rotation.hpp"
#include "protocol/layout.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr double kLevelTolerance = 0.02;

Rule layout_rule(int mask) { return mask == Axes::kAll ? Rule("TRF-1") : Rule("TRF-10"); }

std::string float_text(FloatBits value) {
  return fmt::format("{} ({})", std::bit_cast<float>(value.bits), hex_word(value.bits));
}

// A fault in a transform's rotation keeps the level that it has in its own chapter.
void blame_rotation(Rule fault, Rule if_exact, Message message, Judgement& judgement) {
  message.lines.push_back(fmt::format("see {}", fault.id()));
  judgement.fail(fault.level() == Level::exact ? if_exact : Rule("TRF-6"), std::move(message));
}

void cover_parts(Axes axes, Rule position, Rule exact, Judgement& judgement) {
  judgement.cover({layout_rule(axes.mask()), exact, "TRF-7"});
  judgement.cover_if((axes.mask() & 7) != 0, position);
  judgement.cover_if(axes.has_rotation(), "TRF-6");
}

}  // namespace

bool is_tolerable_level(float position, Word level) {
  const auto [range, top] = kPositionScale;
  const double unit = std::clamp((double{position} + range) / (2.0 * range), 0.0, 1.0);
  return std::isnan(position) || std::abs(unit * top - level) <= 0.5 + kLevelTolerance;
}

void judge_answer(const Answered<op::TransformType>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  judgement.cover("TRF-9");
  if (!both_accept(answered, "TRF-9", judgement)) return;
  judgement.cover({"TRF-1", "TRF-12", layout_rule(request.axes)});
  const auto fail = [&, &asked = request](Rule rule, const std::string& line) {
    judgement.fail(rule, {describe(asked), {line}});
  };
  if (got->type_name != expected->type_name)
    fail("TRF-12", difference("name", in_quotes(expected->type_name), in_quotes(got->type_name)));
  if (got->type_id != expected->type_id)
    fail("TRF-12", difference("type id", hex_word(expected->type_id), hex_word(got->type_id)));
  if (got->lanes != expected->lanes) {
    fail(got->lanes.size() == expected->lanes.size() ? Rule("TRF-1") : layout_rule(request.axes),
         difference("lanes", lanes_text(expected->lanes), excerpt(lanes_text(got->lanes))));
  }
  if (got->priority != expected->priority)
    fail("TRF-1",
         difference("priority", std::to_string(expected->priority), std::to_string(got->priority)));
}

void judge_answer(const Answered<op::TransformEncode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const Rule layout = layout_rule(request.axes.mask());
  cover_parts(request.axes, "TRF-2", "TRF-3", judgement);
  judgement.cover("BIT-2");
  if (!both_accept(answered, layout, judgement) || *got == *expected) return;
  const std::string where = describe(request);
  if (got->bits != expected->bits) {
    judgement.fail(layout, {where, {difference("bits written", expected->bits, got->bits)}});
    return;
  }
  if (got->bytes.size() != expected->bytes.size())
    judgement.fail("BIT-2", {where, padding_faults(got->bytes, got->bits)});

  Judgement parts;
  std::size_t offset = 0;
  const auto next = [&, &right = expected, &wrong = got](int bits) {
    offset += bits;
    return std::pair(bits_at(right->bytes, offset - bits, bits),
                     bits_at(wrong->bytes, offset - bits, bits));
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!request.axes.has_position(axis)) continue;
    const auto [right, wrong] = next(16);
    if (wrong == right) continue;
    const FloatBits position = request.transform.position[axis];
    parts.fail(is_tolerable_level(std::bit_cast<float>(position.bits), wrong) ? Rule("TRF-3")
                                                                              : Rule("TRF-2"),
               {fmt::format("{}, {} is {}", where, kComponentNames[axis], float_text(position)),
                {difference("level", right, wrong)}});
  }
  if (request.axes.has_rotation()) {
    const auto [right, wrong] = next(32);
    const QuaternionBits rotation = request.transform.rotation_bits();
    if (const std::optional<Rule> fault = packing_fault(rotation, right, wrong)) {
      Message message{fmt::format("{}, rotation {}", where, describe(rotation))};
      compare_fields(message, "", 10, right, wrong);
      blame_rotation(*fault, "TRF-3", message, parts);
    }
  }
  if (const auto [right, wrong] = next(8); wrong != right)
    parts.fail("TRF-7", {where, {difference("teleports", right, wrong)}});

  const bool beyond_rounding = parts.broke("TRF-2") || parts.broke("TRF-6");
  if (beyond_rounding && std::ranges::is_permutation(got->bytes, expected->bytes)) {
    judgement.fail(layout, {where,
                            {difference("bytes", to_hex(expected->bytes), to_hex(got->bytes)),
                             "they are the right bytes, in another order"}});
    return;
  }
  for (const Finding& finding : parts.findings()) judgement.add(finding);
}

void judge_answer(const Answered<op::TransformDecode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  judgement.cover("TRF-8");
  if (!expected.ok()) {
    both_accept(answered, "TRF-8", judgement);
    return;
  }
  const Axes axes = request.axes;
  const Rule layout = layout_rule(axes.mask());
  const bool trailing = has_trailing_data(request.bytes, expected->bits);
  cover_parts(axes, "TRF-4", "TRF-5", judgement);
  judgement.cover_if(axes.mask() != Axes::kAll, "TRF-11");
  judgement.cover_if(trailing, "BIT-3");
  if (!both_accept(answered, trailing ? Rule("BIT-3") : layout, judgement)) return;
  if (*got == *expected) return;
  const std::string where = describe(request);
  if (got->bits != expected->bits) {
    judgement.fail(layout, {where, {difference("bits read", expected->bits, got->bits)}});
    return;
  }

  const TransformBits& right = expected->transform;
  const TransformBits& wrong = got->transform;
  std::size_t offset = 0;
  for (int axis = 0; axis < 3; offset += axes.has_position(axis++) ? 16 : 0) {
    if (wrong.position[axis] == right.position[axis]) continue;
    const double apart = double{wrong.floats().position[axis]} - right.floats().position[axis];
    Message message{where,
                    {difference(kComponentNames[axis], float_text(right.position[axis]),
                                float_text(wrong.position[axis]))}};
    if (!axes.has_position(axis)) {
      judgement.fail("TRF-11", message);
      continue;
    }
    message.lines.push_back(fmt::format("its level is {}", bits_at(request.bytes, offset, 16)));
    judgement.fail(std::abs(apart) <= kPositionTolerance ? Rule("TRF-5") : Rule("TRF-4"), message);
  }
  if (wrong.rotation != right.rotation) {
    Message message{where};
    compare_components(message, "rotation ", right.rotation_bits(), wrong.rotation_bits());
    const std::optional<Rule> fault = unpacking_fault(bits_at(request.bytes, offset, 32),
                                                      right.rotation_bits(), wrong.rotation_bits());
    if (axes.has_rotation() && fault) blame_rotation(*fault, "TRF-5", message, judgement);
    if (!axes.has_rotation()) judgement.fail("TRF-11", message);
  }
  if (wrong.teleports != right.teleports)
    judgement.fail("TRF-7", {where, {difference("teleports", right.teleports, wrong.teleports)}});
}

}  // namespace posewire::suite
