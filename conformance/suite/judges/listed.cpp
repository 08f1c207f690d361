#include "judges/listed.hpp"

#include <algorithm>
#include <cmath>

#include "judges/rotation.hpp"
#include "judges/transform.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

Match match_of_rotation(Word word, const QuaternionBits& got) {
  const std::optional<Rule> fault = unpacking_fault(word, to_bits(unpack(word)), got);
  return !fault                           ? Match::same
         : fault->level() == Level::exact ? Match::within_tolerance
                                          : Match::wrong;
}

std::uint8_t count_in(const Listed& listed) {
  return listed.pose != nullptr ? listed.pose->pose.count : listed.record->count;
}

Match match_of_pose(const Pose& pose, const Listed& listed) {
  const Rotations* rotations = listed.rotations();
  if (rotations == nullptr) return listed.pose->pose == pose ? Match::same : Match::wrong;
  if (count_in(listed) != pose.count ||
      (rotations->size() != kSlots && rotations->size() != pose.count))
    return Match::wrong;
  Match worst = Match::same;
  for (std::size_t slot = 0; slot < rotations->size() && worst != Match::wrong; ++slot)
    worst = std::max(worst, match_of_rotation(pose.packed[slot], (*rotations)[slot]));
  return worst;
}

// A transform's rotation is the four lanes before its last.
Word word_in(const Values& values) {
  const auto lanes = values.end() - 5;
  return join_fields({lanes[0], {lanes[1], lanes[2], lanes[3]}}, 10);
}

Match match_of_transform(Axes axes, const Values& values, const TransformBits& got) {
  const TransformBits right = TransformBits::of(to_transform(axes, values));
  if (got == right) return Match::same;
  bool is_close =
      got.teleports == right.teleports &&
      (axes.has_rotation() ? match_of_rotation(word_in(values), got.rotation_bits()) != Match::wrong
                           : got.rotation == right.rotation);
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = double{got.floats().position[axis]} - right.floats().position[axis];
    is_close = is_close && (axes.has_position(axis) ? std::abs(apart) <= kPositionTolerance
                                                    : got.position[axis] == right.position[axis]);
  }
  return is_close ? Match::within_tolerance : Match::wrong;
}

Word word_for(const QuaternionBits& rotation, Word expected) {
  return match_of_rotation(expected, rotation) != Match::wrong ? expected
                                                               : word_near(rotation, expected & 3);
}

Exchange with_reference(const Request& request) { return {request, {}, reference_answer(request)}; }

}  // namespace

const Rotations* Listed::rotations() const {
  const std::optional<Rotations>& given = pose != nullptr ? pose->rotations : record->rotations;
  return given ? &*given : nullptr;
}

Match match(const GameType& type, const Values& values, const Listed& listed) {
  if (listed.pose != nullptr || listed.rotations() != nullptr)
    return type.table ? match_of_pose(to_pose(*type.table, record_of(values)), listed)
                      : Match::wrong;
  const HeldRecord& record = *listed.record;
  if (record.transform)
    return type.axes ? match_of_transform(*type.axes, values, *record.transform) : Match::wrong;
  return (record.values ? *record.values == values
                        : record.bytes == values_bytes(type.lanes, values))
             ? Match::same
             : Match::wrong;
}

Values values_in(const GameType& type, const Listed& listed, const Values& otherwise) {
  Values values = otherwise;
  if (type.table && (listed.pose != nullptr || listed.rotations() != nullptr)) {
    const Pose right = to_pose(*type.table, record_of(values));
    const Rotations* rotations = listed.rotations();
    if (count_in(listed) != right.count) values[0] = count_in(listed);
    for (std::size_t slot = 0;
         slot < std::min<std::size_t>(kSlots, rotations != nullptr ? rotations->size() : kSlots);
         ++slot) {
      const Word word = rotations != nullptr ? word_for((*rotations)[slot], right.packed[slot])
                                             : listed.pose->pose.packed[slot];
      values[slot + 1] = narrow(word, type.table->widths()[slot]);
    }
  } else if (type.axes && listed.record->transform) {
    const TransformBits& got = *listed.record->transform;
    values = to_values(*type.axes, got.floats());
    if (type.axes->has_rotation()) {
      const auto [selector, levels] =
          split_fields(word_for(got.rotation_bits(), word_in(otherwise)), 10);
      std::copy_n(std::array{selector, levels[0], levels[1], levels[2]}.begin(), 4,
                  values.end() - 5);
    }
  } else if (listed.record->values) {
    if (listed.record->values->size() == values.size()) values = *listed.record->values;
  } else if (const Result<Values> parsed = parse_values(type.lanes, listed.record->bytes)) {
    values = *parsed;
  }
  return values;
}

std::optional<Exchange> as_decoding(const GameType& type, const Values& values,
                                    const Listed& listed) {
  const Bytes bytes = values_bytes(type.lanes, values);
  const auto bits = static_cast<Word>(values_bits(type.lanes));
  if (type.axes && listed.record->transform) {
    Exchange exchange = with_reference(op::TransformDecode{*type.axes, bytes});
    exchange.reply = op::TransformDecode::Result{*listed.record->transform, bits};
    return exchange;
  }
  if (!type.table || (listed.pose == nullptr && listed.rotations() == nullptr)) return std::nullopt;
  Exchange exchange = with_reference(op::Decode{widths_of(*type.table), bytes});
  exchange.reply = listed.pose != nullptr
                       ? op::Decode::Result{listed.pose->pose, bits, listed.pose->rotations}
                       : op::Decode::Result{{listed.record->count}, bits, listed.record->rotations};
  return exchange;
}

std::optional<Exchange> as_widening(const GameType& type, const Values& values,
                                    const Listed& listed) {
  if (listed.pose == nullptr || listed.is_in_floats() || values_in(type, listed, values) != values)
    return std::nullopt;
  int slot = 0;
  const auto width = [&] { return type.table.value().widths()[slot]; };
  while (slot + 1 < kSlots && listed.pose->pose.packed[slot] == widen(values[slot + 1], width()))
    ++slot;
  Exchange exchange = with_reference(op::Widen{width(), {values[slot + 1]}});
  exchange.reply = op::Widen::Result{{listed.pose->pose.packed[slot]}};
  return exchange;
}

Exchange as_delta(const GameType& type, const Values& baseline, const Changes& changes,
                  const Values* got) {
  const Bytes before = values_bytes(type.lanes, baseline);
  const Bytes delta = changes_bytes(type.lanes, changes);
  const auto bits = static_cast<Word>(changes_bits(type.lanes, changes));
  Exchange exchange =
      with_reference(type.table ? Request(op::DeltaDecode{widths_of(*type.table), before, delta})
                                : Request(op::LanesDecode{type.lanes, before, delta}));
  exchange.reply = got == nullptr ? Reply(Status::refused, "it refused the snapshot")
                   : type.table   ? Reply(op::DeltaDecode::Result{{}, bits, *got})
                                  : Reply(op::LanesDecode::Result{{}, bits, *got});
  return exchange;
}

}  // namespace posewire::suite
