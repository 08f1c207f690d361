#include "posewire/lanes.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace posewire {
namespace {

constexpr int kSizeBits = 2;

std::string numbered_lane(std::size_t index) { return "lane " + std::to_string(index); }

}  // namespace

bool has_sizes(Lane lane) { return lane.offset && lane.bits > 8; }  // LAN-2

int field_bits(Lane lane, Word size) { return size == Change::kWhole ? lane.bits : 4 << size; }

std::optional<Change> make_change(Lane lane, Word old_value, Word new_value) {
  if (new_value == old_value) return std::nullopt;  // LAN-1
  if (!has_sizes(lane)) return Change{new_value};

  // Zigzag turns 0, -1, 1, -2, 2 into 0, 1, 2, 3, 4, so that a small step either way is a small
  // number. In a 32-bit lane the difference needs 33 bits.
  const std::int64_t d = std::int64_t{new_value} - old_value;  // LAN-4
  const std::int64_t z = d >= 0 ? 2 * d : -2 * d - 1;          // LAN-3
  for (Word size = 0; size != Change::kWhole; ++size) {        // LAN-5
    const int bits = field_bits(lane, size);
    if (z >> bits == 0 && bits < lane.bits) return Change{static_cast<Word>(z), size};
  }
  return Change{new_value};
}

// A decoder accepts more than an encoder writes: any size, and a sum that wraps.
Word apply_change(Lane lane, Word old_value, const std::optional<Change>& change) {
  if (!change) return old_value;
  if (change->size == Change::kWhole) return change->field;  // LAN-7: even if it is the same
  const Word z = change->field;
  const Word sum = z % 2 == 0 ? old_value + z / 2 : old_value - (z + 1) / 2;  // LAN-3
  return sum & (~Word{0} >> (32 - lane.bits));                                // LAN-6
}

int change_bits(Lane lane, const std::optional<Change>& change) {  // LAN-10
  if (!change) return 1;
  return 1 + (has_sizes(lane) ? kSizeBits : 0) + field_bits(lane, change->size);
}

void write_change(BitWriter& writer, Lane lane, const std::optional<Change>& change) {
  writer.write(change ? 1 : 0, 1);  // LAN-1
  if (!change) return;
  if (has_sizes(lane)) writer.write(change->size, kSizeBits);  // LAN-3
  writer.write(change->field, field_bits(lane, change->size));
}

Result<std::optional<Change>> read_change(BitReader& reader, Lane lane) {
  const Result<Word> changed = reader.read(1, "flag");
  if (!changed) return changed.error();
  if (*changed == 0) return std::optional<Change>();

  Word size = Change::kWhole;
  if (has_sizes(lane)) {
    const Result<Word> stated = reader.read(kSizeBits, "size");
    if (!stated) return stated.error();
    size = *stated;  // LAN-7: any size will do
  }
  const Result<Word> field = reader.read(field_bits(lane, size), "field");
  if (!field) return field.error();
  return std::optional(Change{*field, size});
}

Result<Lanes> parse_lanes(std::string_view text) {
  Lanes lanes;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (word.empty()) continue;

    Lane lane{0, word.ends_with('o')};
    const char* const digits_end = word.data() + word.size() - (lane.offset ? 1 : 0);
    if (std::from_chars(word.data(), digits_end, lane.bits).ptr != digits_end || lane.bits < 1 ||
        lane.bits > 32) {
      return Error{"", numbered_lane(lanes.size()), 0,
                   "a lane is a width from 1 to 32, followed by o if it is offset"};
    }
    if (lanes.size() == kMaxLanes) {
      return Error{"", "lanes", 0, "the limit is " + std::to_string(kMaxLanes) + " lanes"};
    }
    lanes.push_back(lane);
  }
  return lanes;
}

std::string lanes_text(const Lanes& lanes) {
  std::string text;
  for (const Lane lane : lanes) {
    text += (text.empty() ? "" : " ") + std::to_string(lane.bits) + (lane.offset ? "o" : "");
  }
  return text;
}

int values_bits(const Lanes& lanes) {
  int bits = 0;
  for (const Lane lane : lanes) bits += lane.bits;
  return bits;
}

void write_values(BitWriter& writer, const Lanes& lanes, const Values& values) {
  for (std::size_t i = 0; i < lanes.size(); ++i) writer.write(values[i], lanes[i].bits);
}

Result<Values> read_values(BitReader& reader, const Lanes& lanes) {
  Values values(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Result<Word> value = reader.read(lanes[i].bits, "lane");
    if (!value) return value.error().under("LAN-8", numbered_lane(i));
    values[i] = *value;
  }
  return values;
}

Changes make_changes(const Lanes& lanes, const Values& baseline, const Values& current) {
  Changes changes(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    changes[i] = make_change(lanes[i], baseline[i], current[i]);
  }
  return changes;
}

Values apply_changes(const Lanes& lanes, const Values& baseline, const Changes& changes) {
  Values values(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    values[i] = apply_change(lanes[i], baseline[i], changes[i]);
  }
  return values;
}

int changes_bits(const Lanes& lanes, const Changes& changes) {
  int bits = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) bits += change_bits(lanes[i], changes[i]);
  return bits;
}

void write_changes(BitWriter& writer, const Lanes& lanes, const Changes& changes) {
  for (std::size_t i = 0; i < lanes.size(); ++i) write_change(writer, lanes[i], changes[i]);
}

Result<Changes> read_changes(BitReader& reader, const Lanes& lanes) {
  Changes changes(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Result<std::optional<Change>> change = read_change(reader, lanes[i]);
    if (!change)
      return change.error().under("LAN-8", numbered_lane(i) + ' ' + change.error().field);
    changes[i] = *change;
  }
  return changes;
}

}  // namespace posewire
