#include "inspect/explain.hpp"

#include <fmt/format.h>

#include <set>

#include "inspect/typed_input.hpp"
#include "judges/describe.hpp"
#include "judges/layout.hpp"
#include "posewire/narrowing.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

Layout layout_of(const Packet& packet, const Table& table) {
  if (packet.is_snapshot) return snapshot_layout(table, packet.wire_index, packet.bytes);
  return packet.baseline ? delta_layout(table, packet.bytes) : record_layout(table, packet.bytes);
}

bool fits(const Packet& packet, const Table& table) {
  const Layout layout = layout_of(packet, table);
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

// Highest bit first. A slot's lane is grouped as c, b, a, selector, and a varint by its groups.
std::string raw_bits(const Packet& packet, const BitField& field) {
  const bool is_slot = field.lane.value_or(0) > 0;
  const int group = is_slot ? packet.table.widths()[*field.lane - 1].bits() : 8;
  std::string text;
  for (int bit = field.bits - 1; bit >= 0; --bit) {
    text += bits_at(packet.bytes, field.offset + bit, 1) == 1 ? '1' : '0';
    const int above_selector = is_slot ? bit - 2 : bit;
    if (bit > 0 && above_selector >= 0 && above_selector % group == 0) text += ' ';
  }
  return text;
}

class Rows {
 public:
  Rows(const Packet& packet, const std::optional<Record>& baseline)
      : packet_(packet), baseline_(baseline) {}

  std::string of(const Layout& layout) {
    std::string text = fmt::format("{:>5}  {:<16} {:<36} {}\n", "bit", "field",
                                   "raw bits, highest first", "meaning");
    for (const BitField& field : layout.fields) {
      if (field.name == "entry follows") text += '\n';
      text += fmt::format("{:>5}  {:<16} {:<36} {}\n", field.offset, field.name,
                          raw_bits(packet_, field), meaning(field));
    }
    return text;
  }

 private:
  std::string meaning(const BitField& field) {
    if (field.lane) return meaning_of_lane(packet_.table, *field.lane, field.value);
    if (field.name.ends_with(" flag")) {
      const int lane = flags_++ % kLanes;
      if (field.value == 1) return "changed";
      return baseline_
                 ? meaning_of_lane(packet_.table, lane, (*baseline_)[lane]) + ", as in the baseline"
                 : "as in the baseline";
    }
    if (field.name == "tick") tick_ = field.value;
    if (field.name == "entity") captured_ = tick_;
    if (field.name == "age")
      return fmt::format("{}: captured at tick {}", field.value, captured_ -= field.value);
    if (field.name == "distance - 1")
      return fmt::format("{}: the baseline was captured at tick {}", field.value,
                         captured_ - field.value - 1);
    if (field.bits == 1) return field.value == 1 ? "yes" : "no";
    return std::to_string(field.value);
  }

  const Packet& packet_;
  const std::optional<Record>& baseline_;
  int flags_ = 0;
  Tick tick_ = 0;
  Tick captured_ = 0;
};

std::string ending_of(const Packet& packet, const Layout& layout) {
  if (layout.stop)
    return fmt::format("Stops at {} ({}).\n", describe(*layout.stop), layout.stop->rule);
  const std::size_t used = (layout.bits + 7) / 8;
  std::string text = fmt::format("It takes {} bits, in {}.\n", layout.bits, counted(used, "byte"));
  if (bits_at(packet.bytes, layout.bits, static_cast<int>(used * 8 - layout.bits)) != 0) {
    text +=
        "The padding is not zero: a reader ignores it (BIT-3), but a writer must not leave it so "
        "(BIT-2).\n";
  }
  if (packet.bytes.size() > used)
    text += fmt::format("A reader ignores the {} after that (BIT-3).\n",
                        counted(packet.bytes.size() - used, "byte"));
  return text;
}

// A record carries no length, so the entries of other types may well parse as poses.
std::string doubt_about_poses(const Packet& packet, const Layout& layout) {
  std::set<Word> indices;
  for (const BitField& field : layout.fields) {
    if (field.name == "wire index") indices.insert(field.value);
  }
  if (indices.size() > 1)
    return fmt::format("entries have the wire indices {}", join(indices, ", "));
  if (!layout.stop && packet.bytes.size() > (layout.bits + 7) / 8) return "bytes are left over";
  return {};
}

}  // namespace

std::vector<Table> standard_tables() {
  std::vector<Table> tables = {Table::Full(), parse_table("10x4,8x4,6x16")};
  for (int width = Table::MinBits; width < Table::MaxBits; ++width)
    tables.push_back(*Table::Uniform(width));
  return tables;
}

std::string meaning_of_lane(const Table& table, int lane, Word value) {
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

Explained explain_packet(const Packet& packet) {
  const char* kind = packet.is_snapshot ? "snapshot" : packet.baseline ? "delta" : "record";
  Explained explained{fmt::format("A {} of {}, read with table {}\n\n", kind,
                                  counted(packet.bytes.size(), "byte"), spelling_of(packet.table))};
  std::optional<Record> baseline;
  std::string baseline_fault;
  if (packet.baseline) {
    const Result<Record> record = parse_record(packet.table, *packet.baseline);
    if (record) baseline = *record;
    if (!record)
      baseline_fault = fmt::format("The baseline stops at {} (DEL-5).\n", describe(record.error()));
  }
  const Layout layout = layout_of(packet, packet.table);
  explained.text += Rows(packet, baseline).of(layout) + '\n' + ending_of(packet, layout) +
                    baseline_fault + other_tables_that_fit(packet);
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

}  // namespace posewire::suite
