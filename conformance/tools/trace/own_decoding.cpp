#include "trace/own_decoding.hpp"

#include <numeric>
#include <set>

#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

std::vector<Word> words_in_use(const Pose& pose) {
  return {pose.packed.begin(), pose.packed.begin() + std::min<int>(pose.count, kSlots)};
}

Rotations unpacked(const Pose& pose) {
  Rotations rotations;
  for (const Word word : words_in_use(pose)) rotations.push_back(to_bits(unpack(word)));
  return rotations;
}

// Requests that go to the codec together.
class Stage {
 public:
  void add(RecordInHand& record, Request request) {
    records_.push_back(&record);
    requests_.push_back(std::move(request));
  }
  void ask(Subject& subject, Level level) const {
    subject.ask_each(requests_, [&](std::size_t i, Reply& reply) {
      if (reply.status == Status::skipped) return false;
      RecordInHand& record = *records_[i];
      JudgedAnswer answer(subject.exchange(requests_[i], reply), level);
      record.is_tested = true;
      if (reply.ok() && !miscount(requests_[i], reply)) take(record, requests_[i], reply);
      if (answer.finding && !record.wrong) record.wrong = std::move(answer);
      return true;
    });
  }

 private:
  static void take(RecordInHand& record, const Request& request, const Reply& reply) {
    if (const auto* widening = request.as<op::Widen>()) {
      auto word = reply.of<op::Widen>().packed.begin();
      for (int slot = 0; slot < kSlots; ++slot) {
        if (record.type->table.value().widths()[slot] == widening->width)
          record.pose.packed[slot] = *word++;
      }
      return;
    }
    if (request.op() == Op("decode")) {
      record.pose = reply.of<op::Decode>().pose;
      record.rotations = reply.of<op::Decode>().rotations;
    }
    if (request.op() == Op("unpack")) record.rotations = reply.of<op::Unpack>().quaternions;
    // If `unpack` is wrong already, that is what the report speaks of.
    if (request.op() == Op("apply") && !(record.wrong && record.rotations))
      record.rotations = reply.of<op::Apply>().rig;
    record.is_in_floats = record.rotations || record.type->axes;
  }

  std::vector<RecordInHand*> records_;
  std::vector<Request> requests_;
};

void add_widening(Stage& stage, RecordInHand& record, const Table& table) {
  const Widths widths = widths_of(table);
  for (const int bits : std::set(widths.begin(), widths.end())) {
    op::Widen request{width_of(bits)};
    for (int slot = 0; slot < kSlots; ++slot) {
      if (widths[slot] == bits) request.narrowed.push_back(record.values[slot + 1]);
    }
    stage.add(record, std::move(request));
  }
}

}  // namespace

JudgedAnswer::JudgedAnswer(Exchange asked, Level level) : exchange(std::move(asked)) {
  if (exchange.reply.status == Status::skipped) return;
  const Judgement judgement = judge(exchange);
  for (const Finding& each : judgement.findings()) {
    if (!finding && each.rule.applies_at(level) && !each.rule.is_advisory()) finding = each;
  }
}

Rotations rotations_of(const Table& table, const Values& values) {
  return unpacked(to_pose(table, record_of(values)));
}

bool offers_any_decoding(const Subject& subject) {
  return subject.offers("decode") || subject.offers("widen") || subject.offers("unpack") ||
         subject.offers("apply") || subject.offers("transform_decode");
}

void decode_with(Subject& subject, Level level, std::span<RecordInHand* const> records) {
  Stage to_words;
  for (RecordInHand* const record : records) {
    const GameType& type = *record->type;
    const Bytes bytes = values_bytes(type.lanes, record->values);
    if (type.axes && subject.offers("transform_decode"))
      to_words.add(*record, op::TransformDecode{*type.axes, bytes});
    if (!type.table || record->rotations) continue;
    record->pose = to_pose(*type.table, record_of(record->values));
    if (subject.offers("decode")) {
      to_words.add(*record, op::Decode{widths_of(*type.table), bytes});
    } else if (subject.offers("widen")) {
      add_widening(to_words, *record, *type.table);
    }
  }
  to_words.ask(subject, level);

  Stage to_floats;
  for (RecordInHand* const record : records) {
    const std::vector<Word> words = words_in_use(record->pose);
    if (!record->type->table || record->rotations || words.empty()) continue;
    if (subject.offers("unpack")) to_floats.add(*record, op::Unpack{words});
    if (!subject.offers("apply")) continue;
    std::vector<int> selection(words.size());
    std::iota(selection.begin(), selection.end(), 0);
    to_floats.add(*record,
                  op::Apply{Rotations(words.size(), to_bits(kIdentity)), selection, record->pose});
  }
  to_floats.ask(subject, level);
  for (RecordInHand* const record : records) {
    if (record->type->table && !record->rotations) record->rotations = unpacked(record->pose);
  }
}

}  // namespace posewire::suite
