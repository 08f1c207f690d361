#include <algorithm>

#include "judges/bits.hpp"
#include "judges/chapters.hpp"
#include "judges/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {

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
