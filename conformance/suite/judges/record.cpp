#include <algorithm>
#include <cmath>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "judges/geometry.hpp"
#include "judges/rotation.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// A float is the end of three steps: reading the lane, widening it, and unpacking the word. If it
// is some word rightly unpacked, that word says which of the first two went wrong.
std::optional<Rule> slot_fault(Word word, Width width, const QuaternionBits& got) {
  const auto fault_for = [&](Word each) {
    return unpacking_fault(each, to_bits(unpack(each)), got);
  };
  const std::optional<Rule> fault = fault_for(word);
  if (!fault || fault == Rule("ROT-13") || fault == Rule("ROT-5")) return fault;
  for (Word turn = 0; turn < 4; ++turn) {
    const Word other = word_near(got, (word + turn) & 3);
    if (fault_for(other).value_or(Rule("ROT-13")) != Rule("ROT-13")) continue;
    return narrow(other, width) == narrow(word, width) ? Rule("NAR-3") : Rule("REC-4");
  }
  // So far off, it is likelier to be another word that cannot be told from its rotation.
  const bool is_far_off = degrees_between(to_doubles(unpack(word)), to_doubles(got)) > 2;
  return is_far_off && fault != Rule("ROT-11") &&
                 std::isfinite(dot(to_doubles(got), to_doubles(got))) &&
                 std::abs(dot(to_doubles(got), to_doubles(got)) - 1) < 1e-3
             ? Rule("REC-4")
             : fault;
}

void judge_rotations(const Answered<op::Decode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  const Rotations& rotations = got->rotations.value();
  if (rotations.size() != kSlots &&
      rotations.size() != std::min<std::size_t>(got->pose.count, kSlots))
    return judgement.fail("PRO-1",
                          message_for_miscount(request, expected->pose.count, rotations.size()));
  const Table table = table_of(request.widths);
  for (std::size_t slot = 0; slot < rotations.size(); ++slot) {
    const Word word = expected->pose.packed[slot];
    const Width width = table.widths()[slot];
    judgement.cover({"ROT-5", "ROT-10", "ROT-11", "ROT-13", "NAR-2",
                     width == Width() ? Rule("NAR-5") : Rule("NAR-3")});
    judgement.cover_if(is_overfull(word), "ROT-12");
    const std::optional<Rule> rule = slot_fault(word, width, rotations[slot]);
    if (!rule || judgement.broke(*rule)) continue;
    Message message{describe(request)};
    compare_components(message, fmt::format("slot {}, ", slot), to_bits(unpack(word)),
                       rotations[slot]);
    message.lines.push_back(fmt::format("that slot's lane is {}, at width {}",
                                        hex_word(narrow(word, width)), width.bits()));
    judgement.fail(*rule, message);
    if (rule->level() != Level::exact) return;
  }
  if (got->pose.count != expected->pose.count)
    judgement.fail(
        "REC-5", {describe(request), {difference("count", expected->pose.count, got->pose.count)}});
}

}  // namespace

void judge_answer(const Answered<op::Encode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  judgement.cover({"BIT-1", "BIT-2", "REC-1", "REC-2", "REC-3"});
  const Rule refused = request.pose.count > kSlots ? Rule("REC-2") : Rule("REC-3");
  if (!both_accept(answered, refused, judgement) || *got == *expected) return;

  Message message{describe(request)};
  if (got->bits != expected->bits || got->bytes.size() < expected->bytes.size()) {
    message.lines = {
        got->bits != expected->bits
            ? difference("bits written", expected->bits, got->bits)
            : difference("number of bytes", expected->bytes.size(), got->bytes.size())};
    judgement.fail("REC-1", message);
    return;
  }
  const Table table = table_of(request.widths);
  const Record right = to_record(table, request.pose);
  const Record wrong = *parse_record(table, got->bytes);
  if (wrong == right) {
    message.lines = padding_faults(got->bytes, got->bits);
    judgement.fail("BIT-2", message);
    return;
  }
  compare_records(message, table, right, wrong);
  const std::vector<Record> others = in_other_bit_orders(table, got->bytes);
  if (std::find(others.begin(), others.end(), right) != others.end()) {
    judgement.fail("BIT-1", message);
  } else {
    judgement.fail(wrong[0] != right[0] ? Rule("REC-2") : Rule("REC-3"), message);
  }
}

void judge_answer(const Answered<op::Decode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (!expected.ok()) {
    judgement.cover("REC-6");
    both_accept(answered, "REC-6", judgement);
    return;
  }
  const bool trailing = has_trailing_data(request.bytes, expected->bits);
  judgement.cover({"BIT-1", "REC-1", "REC-4", "REC-5"});
  judgement.cover_if(trailing, "BIT-3");
  const Rule refused = trailing                    ? Rule("BIT-3")
                       : request.bytes[0] > kSlots ? Rule("REC-5")
                                                   : Rule("REC-4");
  if (!both_accept(answered, refused, judgement) || *got == *expected) return;

  Message message{describe(request)};
  if (got->bits != expected->bits) {
    message.lines = {difference("bits read", expected->bits, got->bits)};
    judgement.fail(request.bytes.size() > (expected->bits + 7) / 8 ? Rule("BIT-3") : Rule("REC-1"),
                   message);
    return;
  }
  if (got->rotations) return judge_rotations(answered, judgement);
  compare_poses(message, expected->pose, got->pose);
  const Table table = table_of(request.widths);
  const std::vector<Record> others = in_other_bit_orders(table, request.bytes);
  const Pose& wrong = got->pose;
  if (wrong.packed == expected->pose.packed) {
    judgement.fail("REC-5", message);
  } else if (std::any_of(others.begin(), others.end(),
                         [&](const Record& other) { return to_pose(table, other) == wrong; })) {
    judgement.fail("BIT-1", message);
  } else {
    judgement.fail("REC-4", message);
  }
}

}  // namespace posewire::suite
