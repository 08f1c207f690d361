#include "inspect/explain.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "judges/describe.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/table_text.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// With no wire index, every entry is taken for a pose.
Layout layout_of(const Packet& packet, const GameType& poses) {
  if (!packet.is_snapshot)
    return packet.baseline ? delta_layout(poses, packet.bytes) : record_layout(poses, packet.bytes);
  return snapshot_layout(
      [&](Word index) { return index == packet.wire_index.value_or(index) ? &poses : nullptr; },
      packet.bytes);
}

bool fits(const Packet& packet, const Table& table) {
  const Layout layout = layout_of(packet, pose_type(table));
  const bool baseline_fits =
      !packet.baseline ||
      packet.baseline->size() == static_cast<std::size_t>(record_bits(table) + 7) / 8;
  return !layout.stop && packet.bytes.size() == (layout.bits + 7) / 8 && baseline_fits;
}

std::string other_tables_that_fit(const Packet& packet) {
  std::vector<std::string> names;
  for (const Table& table : standard_tables()) {
    if (table != packet.table && fits(packet, table)) names.push_back(spelling_of(table));
  }
  // Where many fit, as for an empty snapshot, the length says nothing.
  const bool given_fits = fits(packet, packet.table);
  if (names.empty() || (given_fits && (packet.is_snapshot || names.size() > 2))) return {};
  return fmt::format("The length {}fits the table {}.\n", given_fits ? "also " : "",
                     join(names, ", and "));
}

// Highest bit first. A slot's lane is grouped as c, b, a, selector, and all else in bytes.
std::string raw_bits(const Bytes& bytes, const BitField& field) {
  const bool is_slot = field.kind == BitField::Kind::value && field.type->table && field.lane > 0;
  const int group = is_slot ? (field.bits - 2) / 3 : 8;
  std::string text;
  for (int bit = field.bits - 1; bit >= 0; --bit) {
    text += bits_at(bytes, field.offset + bit, 1) == 1 ? '1' : '0';
    const int above_selector = is_slot ? bit - 2 : bit;
    if (bit > 0 && above_selector >= 0 && above_selector % group == 0) text += ' ';
  }
  return text;
}

std::string meaning_of_pose_lane(const Table& table, int lane, Word value) {
  if (lane == 0)
    return value > kSlots ? fmt::format("{}, decoded as 24", value) : std::to_string(value);
  const Width width = table.widths()[lane - 1];
  const Fields fields = split_fields(value, width.bits());
  const auto [x, y, z, w] = unpack(widen(value, width));
  return fmt::format(
      "selector {} ({})  levels {:>4} {:>4} {:>4}  ({:>7.4f}, {:>7.4f}, {:>7.4f}, {:>7.4f})",
      fields.selector, kComponentNames[fields.selector], fields.levels[0], fields.levels[1],
      fields.levels[2], x, y, z, w);
}

class Rows {
 public:
  // `records` has each entry's values, or for a delta alone its baseline, where they are known.
  Rows(std::vector<Values> records, bool decodes)
      : records_(std::move(records)), decodes_(decodes) {}

  std::string of(const Layout& layout, const Bytes& bytes,
                 std::optional<Entity> only = std::nullopt) {
    std::optional<std::size_t> unwanted_from;
    std::size_t entry_start = 0;
    std::string text = fmt::format(kRow, "bit", "field", "raw bits, highest first", "meaning");
    for (const BitField& field : layout.fields) {
      if (field.kind == Kind::entry_follows) {
        text += rotation_row();
        text.resize(entry_start = std::exchange(unwanted_from, std::nullopt).value_or(text.size()));
        text += '\n';
      }
      if (field.kind == Kind::entity && only.value_or(field.value) != field.value)
        unwanted_from = entry_start;
      text += fmt::format(kRow, field.offset, field.name(), raw_bits(bytes, field), meaning(field));
      type_ = field.type;
    }
    return text;
  }

 private:
  using Kind = BitField::Kind;
  static constexpr std::string_view kRow = "{:>5}  {:<16} {:<36} {}\n";

  std::string meaning(const BitField& field) {
    const Word value = field.value;
    switch (field.kind) {
      case Kind::tick:
        return std::to_string(tick_ = value);
      case Kind::entity:
        captured_ = tick_;
        entry_ = entries_++;
        is_whole_ = false;
        [[fallthrough]];
      case Kind::removed_entity:
      case Kind::size:
        return std::to_string(value);
      case Kind::wire_index:
        return fmt::format("{}: {}", value,
                           field.type != nullptr ? field.type->name : "no such type");
      case Kind::age:
        return fmt::format("{}: captured at tick {}", value, captured_ -= value);
      case Kind::distance:
        return fmt::format("{}: the baseline was captured at tick {}", value,
                           captured_ - value - 1);
      case Kind::flag:
        if (value == 1) return "changed";
        return known() ? lane_text(field, record()[field.lane]) + ", as in the baseline"
                       : "as in the baseline";
      case Kind::difference:
        return fmt::format("by {:+}{}",
                           static_cast<std::int32_t>(apply_change({32, true}, 0, Change{value, 0})),
                           known() ? " to " + lane_text(field, record()[field.lane]) : "");
      case Kind::value:
        if (is_whole_) record().push_back(value);
        return lane_text(field, value);
      case Kind::is_delta:
        is_whole_ = value == 0;
        if (is_whole_) record().clear();
        [[fallthrough]];
      default:
        return value == 1 ? "yes" : "no";
    }
  }

  Values& record() {
    records_.resize(std::max(records_.size(), entry_ + 1));
    return records_[entry_];
  }
  bool known() { return !record().empty(); }

  std::string lane_text(const BitField& field, Word value) const {
    const GameType& type = *field.type;
    if (decodes_ && type.table)
      return meaning_of_pose_lane(*type.table, static_cast<int>(field.lane), value);
    if (decodes_ && type.axes && type.lanes[field.lane].bits == 16)
      return fmt::format("{}, which is {:.3f}", value, kPositionScale.dequantise(value));
    return std::to_string(value);
  }

  // A transform's rotation lies in four lanes, so it gets a row after them.
  std::string rotation_row() {
    if (!decodes_ || type_ == nullptr || !type_->axes || !type_->axes->has_rotation() || !known())
      return {};
    const auto [x, y, z, w] = to_transform(*type_->axes, record()).rotation;
    return fmt::format(kRow, "", "rotation", "",
                       fmt::format("({:.4f}, {:.4f}, {:.4f}, {:.4f})", x, y, z, w));
  }

  std::vector<Values> records_;
  bool decodes_;
  const GameType* type_ = nullptr;
  std::size_t entries_ = 0;
  std::size_t entry_ = 0;
  bool is_whole_ = false;
  Tick tick_ = 0;
  Tick captured_ = 0;
};

std::string ending_of(const Bytes& bytes, const Layout& layout) {
  if (layout.stop)
    return fmt::format("Stops at {} ({}).\n", describe(*layout.stop), layout.stop->rule);
  const std::size_t used = (layout.bits + 7) / 8;
  std::string text = fmt::format("It takes {} bits, in {}.\n", layout.bits, counted(used, "byte"));
  if (bits_at(bytes, layout.bits, static_cast<int>(used * 8 - layout.bits)) != 0) {
    text +=
        "The padding is not zero: a reader ignores it (BIT-3), but a writer must not leave it so "
        "(BIT-2).\n";
  }
  if (bytes.size() > used)
    text += fmt::format("A reader ignores the {} after that (BIT-3).\n",
                        counted(bytes.size() - used, "byte"));
  return text;
}

// A record carries no length, so the entries of other types may well parse as poses.
std::string doubt_about_poses(const Packet& packet, const Layout& layout) {
  std::set<Word> indices;
  for (const BitField& field : layout.fields) {
    if (field.kind == BitField::Kind::wire_index) indices.insert(field.value);
  }
  if (indices.size() > 1)
    return fmt::format("entries have the wire indices {}", join(indices, ", "));
  if (!layout.stop && packet.bytes.size() > (layout.bits + 7) / 8) return "bytes are left over";
  return {};
}

}  // namespace

Explained explain_packet(const Packet& packet) {
  const char* kind = packet.is_snapshot ? "snapshot" : packet.baseline ? "delta" : "record";
  Explained explained{fmt::format("A {} of {}, read with table {}\n\n", kind,
                                  counted(packet.bytes.size(), "byte"), spelling_of(packet.table))};
  const GameType poses = pose_type(packet.table);
  Values baseline;
  std::string baseline_fault;
  if (packet.baseline) {
    const Result<Record> record = parse_record(packet.table, *packet.baseline);
    if (record) baseline.assign(record->begin(), record->end());
    if (!record)
      baseline_fault = fmt::format("The baseline stops at {} (DEL-5).\n", describe(record.error()));
  }
  const Layout layout = layout_of(packet, poses);
  explained.text += Rows({baseline}, true).of(layout, packet.bytes) + '\n' +
                    ending_of(packet.bytes, layout) + baseline_fault +
                    other_tables_that_fit(packet);
  explained.parsed = !layout.stop && baseline_fault.empty();
  if (!packet.is_snapshot) return explained;
  explained.text += "This assumes that the snapshot holds poses alone.";
  if (const std::string doubt = doubt_about_poses(packet, layout); !doubt.empty()) {
    explained.doubted = true;
    explained.text += fmt::format(" But {}, so do not trust the poses above.", doubt);
  }
  explained.text += " For other types, give --registry.\n";
  return explained;
}

Explained explain_snapshot(const GameTypes& types, const Bytes& bytes,
                           const SnapshotContext& context) {
  const Layout layout = snapshot_layout(
      [&](Word index) { return index < types.by_index.size() ? &types.by_index[index] : nullptr; },
      bytes);
  const bool meets_unknown_lanes = layout.stop && Rule::find(layout.stop->rule) == Rule("MIX-5");
  const bool is_exact = !layout.stop && !has_trailing_data(bytes, layout.bits);
  const bool decodes = context.lanes_are_trusted && (is_exact || meets_unknown_lanes);
  std::string text = fmt::format("A snapshot of {}\n\n{}\n{}", counted(bytes.size(), "byte"),
                                 Rows(context.rebuilt, decodes).of(layout, bytes, context.entity),
                                 ending_of(bytes, layout));
  if (!layout.stop && !is_exact) text += "No sender leaves more than zero padding there (SND-1).\n";
  if (!decodes) text += "The registry may not be this game's, so lanes are shown as numbers.\n";
  return {text, !layout.stop || meets_unknown_lanes, !is_exact};
}

}  // namespace posewire::suite
