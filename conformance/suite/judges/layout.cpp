#include "judges/layout.hpp"

#include <fmt/format.h>

namespace posewire::suite {
namespace {

// After the first error every read gives 0, which ends each list.
class Walker {
 public:
  Walker(const Table& table, const Bytes& bytes) : lane_bits_(table.lane_bits()), reader_(bytes) {}

  Word field(const std::string& name, int bits, std::optional<int> lane = std::nullopt) {
    return layout_.stop ? 0 : note(name, reader_.read(bits, name), lane);
  }
  Word varint(const std::string& name) {
    return layout_.stop ? 0 : note(name, reader_.read_varint(name), std::nullopt);
  }
  void record() {
    for (int lane = 0; lane < kLanes; ++lane) field(lane_name(lane), lane_bits_[lane], lane);
  }
  void delta() {
    for (int lane = 0; lane < kLanes; ++lane) {
      if (field(lane_name(lane) + " flag", 1) == 1) field(lane_name(lane), lane_bits_[lane], lane);
    }
  }
  void refuse_last_field(const std::string& rule, const std::string& reason) {
    if (layout_.stop) return;
    layout_.stop = Error{rule, layout_.fields.back().name, layout_.fields.back().offset, reason};
  }
  // `cut_short` is the rule under which this kind of stream applies BIT-4.
  Layout finish(const char* cut_short) {
    if (layout_.stop && layout_.stop->rule == "BIT-4") layout_.stop->rule = cut_short;
    return std::move(layout_);
  }

 private:
  Word note(const std::string& name, const Result<Word>& value, std::optional<int> lane) {
    if (!value) {
      layout_.stop = value.error();
      return 0;
    }
    const auto bits = static_cast<int>(reader_.bits_read() - layout_.bits);
    layout_.fields.push_back({name, layout_.bits, bits, *value, lane});
    layout_.bits = reader_.bits_read();
    return *value;
  }

  std::array<int, kLanes> lane_bits_;
  BitReader reader_;
  Layout layout_;
};

}  // namespace

Layout record_layout(const Table& table, const Bytes& bytes) {
  Walker walker(table, bytes);
  walker.record();
  return walker.finish("REC-6");
}

Layout delta_layout(const Table& table, const Bytes& bytes) {
  Walker walker(table, bytes);
  walker.delta();
  return walker.finish("DEL-5");
}

Layout snapshot_layout(const Table& table, std::optional<Word> wire_index, const Bytes& bytes) {
  Walker walker(table, bytes);
  walker.field("tick", kTickBits);
  while (walker.field("removal follows", 1) == 1) walker.varint("removed entity");
  while (walker.field("entry follows", 1) == 1) {
    walker.varint("entity");
    const Word index = walker.varint("wire index");
    if (wire_index && index != *wire_index) {
      walker.refuse_last_field("RCV-10", fmt::format("poses have wire index {}", *wire_index));
    }
    if (walker.field("aged", 1) == 1) walker.varint("age");
    if (walker.field("is delta", 1) == 1) {
      walker.field("distance - 1", kDistanceBits);
      walker.delta();
    } else {
      walker.record();
    }
  }
  return walker.finish("RCV-9");
}

Word bits_at(const Bytes& bytes, std::size_t offset, int bits) {
  Word value = 0;
  for (int i = 0; i < bits && (offset + i) / 8 < bytes.size(); ++i) {
    value |= ((Word{bytes[(offset + i) / 8]} >> ((offset + i) % 8)) & 1) << i;
  }
  return value;
}

bool has_trailing_data(const Bytes& bytes, std::size_t bits) {
  return bytes.size() > (bits + 7) / 8 || bits_at(bytes, bits, 8) != 0;
}

}  // namespace posewire::suite
