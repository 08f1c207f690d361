// spec/delta.md
//
// A delta gives a record as a change from an earlier one, its baseline. Each lane has a flag: 0 if
// it is as in the baseline, or 1 and then the whole new lane. A bone that did not move costs a bit.
#pragma once

#include <array>
#include <optional>

#include "posewire/record.hpp"

namespace posewire {

// For each lane, its new value if it is flagged as changed.
using Delta = std::array<std::optional<Word>, kLanes>;

Delta make_delta(const Record& baseline, const Record& current);
Record apply_delta(const Record& baseline, const Delta& delta);

int delta_bits(const Table& table, const Delta& delta);
void write_delta(BitWriter& writer, const Table& table, const Delta& delta);
Result<Delta> read_delta(BitReader& reader, const Table& table);

}  // namespace posewire
