// spec/lanes.md
//
// Every type that the engine sends is a list of lanes, with a delta like a pose's. What is new is
// the offset lane: it holds a quantity, so a small change is sent as a short difference.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/bits.hpp"

namespace posewire {

struct Lane {
  int bits = 32;  // 1..32
  bool offset = false;
  bool operator==(const Lane&) const = default;
};

// One lane.

// What follows a flag of 1. Sizes 0 to 2 hold a difference; a plain lane has only the last.
struct Change {
  static constexpr Word kWhole = 3;
  Word field = 0;
  Word size = kWhole;
  bool operator==(const Change&) const = default;
};

bool has_sizes(Lane lane);
int field_bits(Lane lane, Word size);

// Nothing stands for a flag of 0.
std::optional<Change> make_change(Lane lane, Word old_value, Word new_value);
Word apply_change(Lane lane, Word old_value, const std::optional<Change>& change);

int change_bits(Lane lane, const std::optional<Change>& change);
void write_change(BitWriter& writer, Lane lane, const std::optional<Change>& change);
Result<std::optional<Change>> read_change(BitReader& reader, Lane lane);

// A whole record. Values and Changes have an item for each lane.

using Lanes = std::vector<Lane>;
using Values = std::vector<Word>;
using Changes = std::vector<std::optional<Change>>;

inline constexpr std::size_t kMaxLanes = 256;

// Such as "16o 16o 2".
Result<Lanes> parse_lanes(std::string_view text);
std::string lanes_text(const Lanes& lanes);

int values_bits(const Lanes& lanes);
void write_values(BitWriter& writer, const Lanes& lanes, const Values& values);
Result<Values> read_values(BitReader& reader, const Lanes& lanes);

Changes make_changes(const Lanes& lanes, const Values& baseline, const Values& current);
Values apply_changes(const Lanes& lanes, const Values& baseline, const Changes& changes);

int changes_bits(const Lanes& lanes, const Changes& changes);
void write_changes(BitWriter& writer, const Lanes& lanes, const Changes& changes);
Result<Changes> read_changes(BitReader& reader, const Lanes& lanes);

}  // namespace posewire
