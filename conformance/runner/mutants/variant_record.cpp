#include <algorithm>
#include <numeric>

#include "mutants/variant_bits.hpp"

namespace posewire::suite {
namespace {

Reply bad_table() { return Reply(Status::refused, "bad table"); }

}  // namespace

int VariantCodec::enter_lane(int lane) {
  leave_lane();
  if (lane == 0) return has("count-5-bits") ? 5 : kCountBits;
  at_.slot = lane - 1;
  at_.width = widths_[at_.slot];
  return 2 + 3 * at_.width;
}

int VariantCodec::record_size() {
  int bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) bits += enter_lane(lane);
  leave_lane();
  return bits;
}

Reply VariantCodec::refusal_of_short_input() const {
  return Reply(has("throws-on-short-input") ? Status::error : Status::refused,
               "index out of range");
}

Record VariantCodec::lanes_of(const Pose& pose) {
  Record record{has("encoder-clamps-count") ? std::min<Word>(pose.count, kSlots) : pose.count};
  for (int slot = 0; slot < kSlots; ++slot) {
    const int bits = enter_lane(slot + 1);
    Fields fields = split(pose.packed[slot], 10);
    for (Word& level : fields.levels) {
      if (has("encoder-rounds"))
        level = std::min(level + (Word{1} << (10 - at_.width)) / 2, kTopLevel);
    }
    if (has("encoder-zeroes-unused") && slot >= pose.count) continue;
    record[slot + 1] = narrow_one(join(fields, 10), at_.width) & (~Word{0} >> (32 - bits));
  }
  leave_lane();
  return record;
}

Pose VariantCodec::pose_of(const Record& record) {
  Pose pose{static_cast<std::uint8_t>(has("count-unclamped") ? record[0]
                                                             : std::min<Word>(record[0], kSlots))};
  if (has("count-signed") && record[0] >= 128) pose.count = 0;
  for (int slot = 0; slot < kSlots; ++slot) {
    enter_lane(slot + 1);
    Word& word = pose.packed[slot];
    word = has("decoder-skips-widen") ? record[slot + 1] : widen_one(record[slot + 1], at_.width);
    if (has("decoder-repacks")) word = pack_one(unpack_one(word));
    if ((has("decoder-zeroes-unused") || has("only-counted-slots")) && slot >= pose.count) word = 0;
  }
  leave_lane();
  return pose;
}

std::array<int, kLanes> VariantCodec::lane_order() const {
  std::array<int, kLanes> order{};
  std::iota(order.begin(), order.end(), 0);
  if (has("slots-reversed")) std::reverse(order.begin() + 1, order.end());
  if (has("count-last")) std::rotate(order.begin(), order.begin() + 1, order.end());
  return order;
}

void VariantCodec::put_record(Writer& writer, const Record& record) {
  for (const int lane : lane_order()) {
    const int bits = enter_lane(lane);
    if (!has("only-counted-slots") || static_cast<Word>(lane) <= record[0])
      writer.write_lane(record[lane], bits);
  }
  leave_lane();
}

Record VariantCodec::get_record(Reader& reader) {
  Record record{};
  for (const int lane : lane_order()) {
    const int bits = enter_lane(lane);
    if (!has("only-counted-slots") || static_cast<Word>(lane) <= record[0])
      record[lane] = reader.read_lane(bits);
  }
  leave_lane();
  return record;
}

Reply VariantCodec::mistaken(const op::Encode& request) {
  if (!use_table(request.widths)) return bad_table();
  Writer writer(*this);
  put_record(writer, lanes_of(request.pose));
  op::Encode::Result reply = writer.finish<op::Encode>();
  if (has("writer-only-ors")) {
    reused_buffer_.resize(std::max(reused_buffer_.size(), reply.bytes.size()));
    for (std::size_t i = 0; i < reply.bytes.size(); ++i) reply.bytes[i] |= reused_buffer_[i];
    // What a pool hands back: the last user's bytes.
    reused_buffer_ = writer.bytes();
  }
  return reply;
}

Reply VariantCodec::mistaken(const op::Decode& request) {
  if (!use_table(request.widths)) return bad_table();
  Reader reader(*this, request.bytes);
  const Record record = get_record(reader);
  if (reader.failed() && (request.bytes.empty() || !has("accepts-own-short-record")))
    return refusal_of_short_input();
  if (!reader.accepts_what_follows() || (has("count-refused") && record[0] > kSlots)) {
    return Reply(Status::refused, "bad record");
  }
  const Pose pose = pose_of(record);
  return op::Decode::Result{pose, reader.bits_read(), rotations_of(pose)};
}

std::optional<Rotations> VariantCodec::rotations_of(const Pose& pose) const {
  if (terms_ == Terms::words) return std::nullopt;
  Rotations rotations;
  for (const Word word : pose.packed) rotations.push_back(to_bits(unpack_one(word)));
  return rotations;
}

std::optional<Record> VariantCodec::get_whole_record(const Bytes& bytes, bool is_baseline) {
  Reader reader(*this, bytes);
  Record record = get_record(reader);
  const bool forgiven = is_baseline && has("short-baseline-accepted");
  if ((reader.failed() && !forgiven) || !reader.accepts_what_follows()) return std::nullopt;
  if (has("delta-clamps-count")) record[0] = std::min<Word>(record[0], kSlots);
  return record;
}

Delta VariantCodec::difference(const Record& baseline, const Record& current) {
  Delta delta;
  for (int lane = 0; lane < kLanes; ++lane) {
    enter_lane(lane);
    Word changed = baseline[lane] ^ current[lane];
    if (has("ignores-selector-change") && lane > 0) changed &= ~Word{3};
    if (has("compares-low-16-bits")) changed &= 0xFFFF;
    if (changed != 0 || has("flags-every-lane") || (lane == 0 && has("count-without-flag"))) {
      delta[lane] = has("xor-lanes") ? baseline[lane] ^ current[lane] : current[lane];
    }
  }
  leave_lane();
  return delta;
}

void VariantCodec::put_delta(Writer& writer, const Delta& delta) {
  const auto put_flag = [&](int lane) {
    if (lane == 0 && has("count-without-flag")) return;
    writer.write(delta[lane].has_value() != has("flags-inverted") ? 1 : 0, 1);
  };
  const bool grouped = has("flags-grouped");
  for (const int lane : lane_order()) {
    if (grouped) put_flag(lane);
  }
  for (const int lane : lane_order()) {
    const int bits = enter_lane(lane);
    if (!grouped) put_flag(lane);
    if (delta[lane]) writer.write_lane(*delta[lane], bits);
  }
  leave_lane();
}

Delta VariantCodec::get_delta(Reader& reader) {
  Delta delta;
  const auto get_flag = [&](int lane) {
    if ((lane == 0 && has("count-without-flag")) || (reader.read(1) == 1) != has("flags-inverted"))
      delta[lane] = 0;
  };
  const bool grouped = has("flags-grouped");
  for (const int lane : lane_order()) {
    if (grouped) get_flag(lane);
  }
  for (const int lane : lane_order()) {
    const int bits = enter_lane(lane);
    if (!grouped) get_flag(lane);
    if (delta[lane]) delta[lane] = reader.read_lane(bits);
  }
  leave_lane();
  return delta;
}

std::optional<Record> VariantCodec::rebuilt(const Record& baseline, const Delta& delta) {
  Record record = has("unchanged-is-zero") ? Record() : baseline;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (!delta[lane] || (has("all-ones-means-unchanged") && delta[lane] == ~Word{0})) continue;
    record[lane] = has("xor-lanes") ? baseline[lane] ^ *delta[lane] : *delta[lane];
    if (has("refuses-redundant-lane") && record[lane] == baseline[lane]) return std::nullopt;
  }
  if (has("delta-clamps-count")) record[0] = std::min<Word>(record[0], kSlots);
  return record;
}

Reply VariantCodec::mistaken(const op::DeltaEncode& request) {
  if (!use_table(request.widths)) return bad_table();
  const std::optional<Record> baseline = get_whole_record(request.baseline, true);
  const std::optional<Record> current = get_whole_record(request.current, false);
  Writer writer(*this);
  if (has("equal-inputs-unchecked") && request.baseline == request.current) {
    put_delta(writer, {});
    return writer.finish<op::DeltaEncode>();
  }
  if (!baseline || !current) return refusal_of_short_input();
  put_delta(writer, difference(*baseline, *current));
  if (!has("falls-back-to-record") || writer.size() < static_cast<std::size_t>(record_size()))
    return writer.finish<op::DeltaEncode>();
  Writer whole(*this);
  put_record(whole, *current);
  return whole.finish<op::DeltaEncode>();
}

Reply VariantCodec::mistaken(const op::DeltaDecode& request) {
  if (!use_table(request.widths)) return bad_table();
  std::optional<Record> baseline = get_whole_record(request.baseline, true);
  Reader reader(*this, request.delta);
  const Delta delta = get_delta(reader);
  const bool overlooked =
      has("short-delta-accepted") || (has("accepts-own-short-delta") && request.delta.size() >= 4);
  if (!baseline || (reader.failed() && !overlooked)) return refusal_of_short_input();
  if (has("unchanged-from-last-record") && last_rebuilt_) baseline = last_rebuilt_;
  const std::optional<Record> record = rebuilt(*baseline, delta);
  if (!record || !reader.accepts_what_follows()) return Reply(Status::refused, "bad delta");
  last_rebuilt_ = record;
  Writer writer(*this);
  put_record(writer, *record);
  Bytes bytes = writer.bytes();
  if (has("empty-delta-copies-baseline") && delta == Delta{})
    std::copy_n(request.baseline.begin(), std::min(bytes.size(), request.baseline.size()),
                bytes.begin());
  return op::DeltaDecode::Result{bytes, reader.bits_read(),
                                 if_wanted({record->begin(), record->end()})};
}

}  // namespace posewire::suite
