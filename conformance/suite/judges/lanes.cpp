#include <fmt/format.h>

#include <algorithm>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

bool lanes_cut_short(const auto& answered, Judgement& judgement) {
  judgement.cover("LAN-8");
  if (answered.expected.ok()) return false;
  both_accept(answered, "LAN-8", judgement);
  return true;
}

// The rule that says how this lane is coded.
Rule coding_rule(Lane lane, const std::optional<Change>& change) {
  if (!change || !lane.offset) return "LAN-1";
  return has_sizes(lane) ? Rule("LAN-3") : Rule("LAN-2");
}

// Whether the way round the ends is the shorter one.
bool is_nearer_by_wrapping(Lane lane, Word old_value, Word new_value) {
  const Word apart = new_value > old_value ? new_value - old_value : old_value - new_value;
  return has_sizes(lane) && apart > Word{1} << (lane.bits - 1);
}

bool sum_wraps(Word old_value, const std::optional<Change>& change, Lane lane) {
  if (!change || change->size == Change::kWhole) return false;
  const std::int64_t half = (std::int64_t{change->field} + 1) / 2;
  const std::int64_t sum = old_value + (change->field % 2 == 0 ? half : -half);
  return sum != apply_change(lane, old_value, change);
}

std::string lane_and_values(std::size_t index, Lane lane, Word old_value, Word new_value) {
  return fmt::format("lane {} ({}) goes from {} to {}", index, lanes_text({lane}), old_value,
                     new_value);
}

// The change that starts at `offset` is not the right one.
Finding wrong_change(Lane lane, Word old_value, Word new_value, const Bytes& got,
                     std::size_t offset) {
  const std::optional<Change> right = make_change(lane, old_value, new_value);
  const Word flag = bits_at(got, offset, 1);
  const auto found = [](Rule rule, const std::string& line) { return Finding{rule, {{}, {line}}}; };
  if (!right || flag == 0)
    return found("LAN-1", difference(fmt::format("flag (bit {})", offset), 1 - flag, flag));

  const Word as_plain = bits_at(got, offset + 1, lane.bits);
  if (!has_sizes(lane)) {
    return found(coding_rule(lane, right),
                 difference(fmt::format("new value (bit {})", offset + 1), new_value, as_plain));
  }
  const Word size = bits_at(got, offset + 1, 2);
  const Change change{bits_at(got, offset + 3, field_bits(lane, size)), size};
  if (size == right->size) {
    return found("LAN-3",
                 difference(fmt::format("field (bit {})", offset + 3), right->field, change.field));
  }
  const bool arrives = apply_change(lane, old_value, change) == new_value;
  const Rule rule = arrives && sum_wraps(old_value, change, lane) ? Rule("LAN-4")
                    : !arrives && as_plain == new_value           ? Rule("LAN-3")
                                                                  : Rule("LAN-5");
  return found(rule, difference(fmt::format("size (bit {})", offset + 1), right->size, size));
}

// The rule that a decoder leans on for this lane.
Rule decoding_rule(Lane lane, Word old_value, const std::optional<Change>& change) {
  if (sum_wraps(old_value, change, lane)) return "LAN-6";
  const bool as_written =
      change == make_change(lane, old_value, apply_change(lane, old_value, change));
  return as_written ? coding_rule(lane, change) : Rule("LAN-7");
}

}  // namespace

void judge_answer(const Answered<op::LanesEncode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (lanes_cut_short(answered, judgement)) return;
  const Lanes& lanes = request.lanes;
  const Values before = *parse_values(lanes, request.baseline);
  const Values after = *parse_values(lanes, request.current);
  const Changes changes = make_changes(lanes, before, after);
  const auto size = static_cast<std::size_t>(values_bits(lanes));
  const bool trailing =
      has_trailing_data(request.baseline, size) || has_trailing_data(request.current, size);
  judgement.cover({"BIT-2", "LAN-1"});
  judgement.cover_if(trailing, "BIT-3");
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    judgement.cover(coding_rule(lanes[i], changes[i]));
    judgement.cover_if(changes[i] && has_sizes(lanes[i]), "LAN-5");
    judgement.cover_if(is_nearer_by_wrapping(lanes[i], before[i], after[i]), "LAN-4");
  }
  if (!both_accept(answered, trailing ? Rule("BIT-3") : Rule("LAN-8"), judgement)) return;
  if (*got == *expected) return;

  // Only the first wrong lane tells anything: from there on the fields no longer line up.
  std::size_t offset = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const int bits = change_bits(lanes[i], changes[i]);
    const auto agrees = [&, &right = expected, &wrong = got](std::size_t at, int count) {
      return bits_at(right->bytes, at, count) == bits_at(wrong->bytes, at, count);
    };
    if (!agrees(offset, bits / 2) || !agrees(offset + bits / 2, bits - bits / 2)) {
      Finding finding = wrong_change(lanes[i], before[i], after[i], got->bytes, offset);
      finding.message.where = describe(request);
      finding.message.lines.push_back(lane_and_values(i, lanes[i], before[i], after[i]));
      finding.smaller = op::LanesEncode{
          {lanes[i]}, values_bytes({lanes[i]}, {before[i]}), values_bytes({lanes[i]}, {after[i]})};
      judgement.add(std::move(finding));
      return;
    }
    offset += bits;
  }
  if (got->bits != expected->bits) {
    judgement.fail("LAN-1",
                   {describe(request), {difference("bits written", expected->bits, got->bits)}});
  } else {
    judgement.fail("BIT-2", {describe(request), padding_faults(got->bytes, got->bits)});
  }
}

void judge_answer(const Answered<op::LanesDecode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (lanes_cut_short(answered, judgement)) return;
  const Lanes& lanes = request.lanes;
  const Values before = *parse_values(lanes, request.baseline);
  BitReader reader(request.delta);
  const Changes changes = *read_changes(reader, lanes);
  const auto size = static_cast<std::size_t>(values_bits(lanes));
  const bool trailing =
      has_trailing_data(request.baseline, size) || has_trailing_data(request.delta, expected->bits);
  judgement.cover({"BIT-2", "LAN-1"});
  judgement.cover_if(trailing, "BIT-3");
  std::vector<Rule> rules;
  Rule most_demanding = "LAN-1";
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    rules.push_back(decoding_rule(lanes[i], before[i], changes[i]));
    judgement.cover({rules.back(), coding_rule(lanes[i], changes[i])});
    most_demanding = std::max(most_demanding, rules.back());
  }
  const Rule refused = most_demanding >= Rule("LAN-6") ? most_demanding
                       : trailing                      ? Rule("BIT-3")
                                                       : Rule("LAN-8");
  if (!both_accept(answered, refused, judgement) || *got == *expected) return;

  const Values right = apply_changes(lanes, before, changes);
  const Result<Values> wrong = parse_values(lanes, got->bytes);
  Finding finding{most_demanding, {describe(request)}};
  if (!wrong) {
    finding.rule = "LAN-1";
    finding.message.lines = {"the rebuilt record does not parse: " + describe(wrong.error())};
  } else if (*wrong != right) {
    const auto i =
        static_cast<std::size_t>(std::ranges::mismatch(right, *wrong).in1 - right.begin());
    const bool spilt_into = i > 0 && rules[i - 1] == Rule("LAN-6");
    finding.rule = spilt_into ? rules[i - 1] : rules[i];
    finding.message.lines = {difference(fmt::format("lane {}", i), right[i], (*wrong)[i]),
                             lane_and_values(i, lanes[i], before[i], right[i])};
    if (changes[i] && has_sizes(lanes[i]))
      finding.message.lines.back() +=
          fmt::format(", by size {} and field {}", changes[i]->size, changes[i]->field);
    finding.smaller = op::LanesDecode{
        {lanes[i]}, values_bytes({lanes[i]}, {before[i]}), changes_bytes({lanes[i]}, {changes[i]})};
  } else if (got->bits != expected->bits) {
    finding.message.lines = {difference("bits read", expected->bits, got->bits)};
  } else {
    finding.rule = !rules.empty() && rules.back() == Rule("LAN-6") ? rules.back() : Rule("BIT-2");
    finding.message.lines = padding_faults(got->bytes, size);
  }
  judgement.add(std::move(finding));
}

}  // namespace posewire::suite
