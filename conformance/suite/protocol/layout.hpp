// The one annotated parse: a record, a delta or a snapshot cut into its fields, as far as it
// parses.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "protocol/game_types.hpp"

namespace posewire::suite {

struct BitField {
  enum class Kind {
    tick,
    removal_follows,
    removed_entity,
    entry_follows,
    entity,
    wire_index,
    aged,
    age,
    is_delta,
    distance,
    // These belong to a lane.
    flag,
    size,
    difference,
    value,
  };

  Kind kind = Kind::value;
  std::size_t offset = 0;
  int bits = 0;  // up to 40, for a varint
  Word value = 0;
  const GameType* type = nullptr;  // its entry's, from the wire index on, if there is one
  std::size_t lane = 0;

  std::string name() const;  // such as "slot 3 flag"
};

struct Layout {
  std::vector<BitField> fields;
  std::size_t bits = 0;       // how many parsed
  std::optional<Error> stop;  // why the rest did not
};

// The type that has a wire index; null for one outside the registry.
using TypeAt = std::function<const GameType*(Word)>;

// The fields point to the types.
Layout record_layout(const GameType& type, const Bytes& bytes);
Layout delta_layout(const GameType& type, const Bytes& bytes);
Layout snapshot_layout(const TypeAt& type_at, const Bytes& bytes);

// The removals and the entries that a snapshot holds in full, even if it then stops.
MixedSnapshot readable_part(const Layout& snapshot);
// A record's values, and a delta's changes, from the fields of its lanes.
void take_lane_field(const BitField& field, Values& values, Changes& changes);

// Up to 32 bits from anywhere; those past the end are 0.
Word bits_at(const Bytes& bytes, std::size_t offset, int bits);
// True unless the bytes are just `bits` bits and zero padding.
bool has_trailing_data(const Bytes& bytes, std::size_t bits);

}  // namespace posewire::suite
