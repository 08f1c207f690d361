#include "trace/explain_snapshot.hpp"

#include <fmt/format.h>

#include "judges/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// The reference finds where each field ends. After its first error every field reads as 0.
class FieldRows {
 public:
  FieldRows(const GameTypes& types, const Bytes& bytes, const ParsedSnapshot& parsed, bool decodes)
      : types_(types), bytes_(bytes), parsed_(parsed), decodes_(decodes), reader_(bytes) {}

  std::string all() {
    text_ = fmt::format(kRow, "bit", "field", "raw bits, highest first", "meaning");
    const Tick tick = number("tick", reader_.read(kTickBits, ""));
    while (yes("removal follows")) number("removed entity", reader_.read_varint(""));
    for (std::size_t index = 0; yes("entry follows"); ++index) {
      entry(tick, index < parsed_.entries.size() ? &parsed_.entries[index] : nullptr);
      if (!stopped_) text_ += '\n';
    }
    return text_;
  }

 private:
  static constexpr std::string_view kRow = "{:>5}  {:<16} {:<36} {}\n";

  void row(std::string_view name, std::string_view meaning) {
    if (stopped_) return;
    std::string raw;
    for (std::size_t bit = reader_.bits_read(); bit > start_; --bit)
      raw += bits_at(bytes_, bit - 1, 1) == 1 ? '1' : '0';
    text_ += fmt::format(kRow, start_, name, raw, meaning);
    start_ = reader_.bits_read();
  }
  template <class T>
  T taken(const Result<T>& result) {
    stopped_ = stopped_ || !result;
    return stopped_ ? T() : *result;
  }
  Word number(std::string_view name, const Result<Word>& result) {
    const Word value = taken(result);
    row(name, std::to_string(value));
    return value;
  }
  bool yes(std::string_view name) {
    const bool flag = taken(reader_.read(1, name)) == 1;
    row(name, flag ? "yes" : "no");
    return flag;
  }

  void entry(Tick captured, const ParsedEntry* parsed) {
    number("entity", reader_.read_varint(""));
    const Word index = taken(reader_.read_varint(""));
    const GameType* type = index < types_.by_index.size() ? &types_.by_index[index] : nullptr;
    row("wire index", fmt::format("{}: {}", index, type != nullptr ? type->name : "no such type"));
    stopped_ = stopped_ || type == nullptr || type->lanes.empty();
    if (stopped_) return;

    if (yes("aged")) {
      const Word age = taken(reader_.read_varint(""));
      row("age", fmt::format("{}: captured at tick {}", age, captured -= age));
    }
    std::optional<Values> values;
    if (parsed != nullptr && (parsed->rebuilt || !parsed->is_delta()))
      values = parsed_.values_of(*parsed);
    if (yes("is delta")) {
      const Word distance = taken(reader_.read(kDistanceBits, "")) + 1;
      row("distance - 1", fmt::format("{}: the baseline was captured at tick {}", distance - 1,
                                      captured - distance));
      for (std::size_t lane = 0; lane < type->lanes.size(); ++lane) change(*type, lane, values);
    } else {
      for (std::size_t lane = 0; lane < type->lanes.size(); ++lane) {
        const Word value = taken(reader_.read(type->lanes[lane].bits, ""));
        row(type->name_of_lane(lane), meaning(*type, lane, value));
      }
    }
    if (decodes_ && values && type->axes && type->axes->has_rotation()) {
      const auto [x, y, z, w] = to_transform(*type->axes, *values).rotation;
      text_ += fmt::format(kRow, "", "rotation", "",
                           fmt::format("({:.4f}, {:.4f}, {:.4f}, {:.4f})", x, y, z, w));
    }
  }

  void change(const GameType& type, std::size_t lane, const std::optional<Values>& values) {
    const std::optional<Change> sent = taken(read_change(reader_, type.lanes[lane]));
    std::string text = "as in the baseline";
    if (sent && sent->size == Change::kWhole) {
      text = "changed to " + meaning(type, lane, sent->field);
    } else if (sent) {
      const auto difference = static_cast<std::int32_t>(apply_change({32, true}, 0, sent));
      text = fmt::format("changed by {:+} (size {})", difference, sent->size);
      if (values) text += " to " + meaning(type, lane, (*values)[lane]);
    } else if (values) {
      text += ": " + meaning(type, lane, (*values)[lane]);
    }
    row(type.name_of_lane(lane), text);
  }

  std::string meaning(const GameType& type, std::size_t lane, Word value) const {
    if (decodes_ && type.table) return meaning_of_lane(*type.table, static_cast<int>(lane), value);
    if (decodes_ && type.axes && type.lanes[lane].bits == 16)
      return fmt::format("{}, which is {:.3f}", value, kPositionScale.dequantise(value));
    return std::to_string(value);
  }

  const GameTypes& types_;
  const Bytes& bytes_;
  const ParsedSnapshot& parsed_;
  bool decodes_;
  BitReader reader_;
  std::size_t start_ = 0;
  bool stopped_ = false;
  std::string text_;
};

}  // namespace

Explained explain_snapshot(const GameTypes& types, const Bytes& bytes,
                           const SnapshotContext& context) {
  SnapshotParser parser(types.lanes());
  const ParsedSnapshot& parsed =
      context.followed != nullptr ? *context.followed : parser.parse(bytes);
  const bool decodes = context.lanes_are_trusted && (parsed.ending == SnapshotEnd::exact ||
                                                     parsed.ending == SnapshotEnd::unknown_type);
  std::string text = fmt::format("A snapshot of {}\n\n", counted(bytes.size(), "byte")) +
                     FieldRows(types, bytes, parsed, decodes).all() + '\n';
  if (parsed.ending == SnapshotEnd::fault) {
    const Error fault = fault_in(bytes, parser.types());
    text += fmt::format("Stops at {} ({}).\n", describe(fault), fault.rule);
  } else if (parsed.ending == SnapshotEnd::unknown_type) {
    text += fmt::format("Stops at {}, whose lanes the registry does not give (MIX-5).\n",
                        types.by_index[parsed.unknown_type].name);
  } else {
    text += fmt::format("It takes {} bits, in {}.\n", parsed.bits,
                        counted((parsed.bits + 7) / 8, "byte"));
  }
  if (parsed.ending == SnapshotEnd::with_data_left)
    text += "What follows is not just zero padding, which no sender leaves (SND-1).\n";
  if (!decodes) text += "The registry may not be this game's, so lanes are shown as numbers.\n";
  return {text, parsed.ending != SnapshotEnd::fault, parsed.ending != SnapshotEnd::exact};
}

}  // namespace posewire::suite
