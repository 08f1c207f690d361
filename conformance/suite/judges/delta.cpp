#include <fmt/format.h>

#include <algorithm>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// Lines up to the first wrong flag: from there on the fields no longer line up.
Message compare_deltas(const Answered<op::DeltaEncode>& answered, const Table& table) {
  const auto& [request, expected, got] = answered;
  Message message{describe(request)};
  bool aligned = true;
  const GameType poses = pose_type(table);
  for (const BitField& field : delta_layout(poses, expected->bytes).fields) {
    const Word found = bits_at(got->bytes, field.offset, field.bits);
    message.picture.push_back({field.name(), field.bits, field.value, found});
    if (!aligned || found == field.value) continue;
    const std::string name = fmt::format("{} (bit {})", field.name(), field.offset);
    if (field.kind == BitField::Kind::flag || field.lane == 0) {
      message.lines.push_back(difference(name, field.value, found));
      aligned = field.kind != BitField::Kind::flag;
    } else {
      Message lane;
      compare_fields(lane, name + ", ", table.widths()[field.lane - 1].bits(), field.value, found);
      message.lines.insert(message.lines.end(), lane.lines.begin(), lane.lines.end());
    }
  }
  trim_lines(message);
  if (got->bits != expected->bits) {
    message.lines.push_back(difference("bits written", expected->bits, got->bits));
  }
  return message;
}

bool judge_cut_short(const auto& answered, Judgement& judgement) {
  if (answered.expected.ok()) return false;
  judgement.cover("DEL-5");
  both_accept(answered, "DEL-5", judgement);
  return true;
}

}  // namespace

void judge_answer(const Answered<op::DeltaEncode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (judge_cut_short(answered, judgement)) return;
  const Table table = table_of(request.widths);
  const auto size = static_cast<std::size_t>(record_bits(table));
  const bool trailing =
      has_trailing_data(request.baseline, size) || has_trailing_data(request.current, size);
  const bool high_count = request.baseline[0] > kSlots || request.current[0] > kSlots;
  judgement.cover({"BIT-2", "DEL-1"});
  judgement.cover_if(trailing, "BIT-3");
  judgement.cover_if(high_count, "DEL-3");
  const Rule refused = trailing ? Rule("BIT-3") : high_count ? Rule("DEL-3") : Rule("DEL-1");
  if (!both_accept(answered, refused, judgement) || *got == *expected) return;

  Message message = compare_deltas(answered, table);
  if (message.lines.empty()) {
    judgement.fail("BIT-2", {message.where, padding_faults(got->bytes, got->bits)});
    return;
  }
  BitReader right_reader(expected->bytes);
  BitReader wrong_reader(got->bytes);
  const Delta right = *read_delta(right_reader, table);
  const Result<Delta> wrong = read_delta(wrong_reader, table);
  const bool count_alone = wrong && (*wrong)[0] != right[0] &&
                           std::equal(right.begin() + 1, right.end(), wrong->begin() + 1);
  judgement.fail(high_count && count_alone ? Rule("DEL-3") : Rule("DEL-1"), message);
}

void judge_answer(const Answered<op::DeltaDecode>& answered, Judgement& judgement) {
  const auto& [request, expected, got] = answered;
  if (judge_cut_short(answered, judgement)) return;
  const Table table = table_of(request.widths);
  const auto size = static_cast<std::size_t>(record_bits(table));
  const Record right = *parse_record(table, expected->bytes);
  const Delta least = make_delta(*parse_record(table, request.baseline), right);
  const bool redundant = expected->bits > static_cast<Word>(delta_bits(table, least));
  const bool trailing =
      has_trailing_data(request.baseline, size) || has_trailing_data(request.delta, expected->bits);
  const bool high_count = request.baseline[0] > kSlots || right[0] > kSlots;
  judgement.cover({"BIT-2", "DEL-2"});
  judgement.cover_if(redundant, "DEL-4");
  judgement.cover_if(trailing, "BIT-3");
  judgement.cover_if(high_count, "DEL-3");
  const Rule refused = redundant    ? Rule("DEL-4")
                       : trailing   ? Rule("BIT-3")
                       : high_count ? Rule("DEL-3")
                                    : Rule("DEL-2");
  if (!both_accept(answered, refused, judgement) || *got == *expected) return;

  Message message{describe(request)};
  const Result<Record> wrong = parse_record(table, got->bytes);
  if (!wrong) {
    message.lines = {"the rebuilt record does not parse: " + describe(wrong.error())};
    judgement.fail("DEL-2", message);
  } else if (*wrong != right) {
    compare_records(message, table, right, *wrong);
    const bool count_alone = std::equal(right.begin() + 1, right.end(), wrong->begin() + 1);
    judgement.fail(high_count && count_alone ? Rule("DEL-3") : Rule("DEL-2"), message);
  } else if (got->bits != expected->bits) {
    message.lines = {difference("bits read", expected->bits, got->bits)};
    judgement.fail("DEL-2", message);
  } else {
    message.lines = padding_faults(got->bytes, size);
    judgement.fail("BIT-2", message);
  }
}

}  // namespace posewire::suite
