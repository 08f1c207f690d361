// The values that requests and replies are made of. `fields` shows each of an object's members to
// `field`, under its JSON key; one that is a std::optional may be left out. An object that has
// several forms is first told by `choose_form` which keys are there.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/identity.hpp"
#include "posewire/mixed.hpp"
#include "posewire/rotation.hpp"

namespace posewire::suite {

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

using Widths = std::vector<int>;
using QuaternionBits = std::array<Word, 4>;

inline Quaternion to_floats(const QuaternionBits& bits) { return std::bit_cast<Quaternion>(bits); }
inline QuaternionBits to_bits(const Quaternion& q) { return std::bit_cast<QuaternionBits>(q); }

void pose_fields(auto& pose, auto field) {
  field("count", pose.count);
  field("packed", pose.packed);
}

// A decoder may give a pose's slots as rotations, for all 24 or for the first `count`.
using Rotations = std::vector<QuaternionBits>;
void given_pose_fields(auto& it, auto field) {
  field("count", it.pose.count);
  it.rotations ? field("rotations", *it.rotations) : field("packed", it.pose.packed);
}

// An enum is a string in JSON, if it has a names_of().
// Which direction a codec works in. An operation of `both` serves either.
enum class Role { both, decoder, encoder };
constexpr auto names_of(Role /*any*/) {
  return std::to_array<std::string_view>({"both", "decoder", "encoder"});
}

enum class Swept { narrow, widen, pack, unpack, position };
constexpr auto names_of(Swept /*any*/) {
  return std::to_array<std::string_view>({"narrow", "widen", "pack", "unpack", "position"});
}

template <class Enum>
requires requires(Enum value) { names_of(value); }
constexpr std::string_view name_of(Enum value) { return names_of(value)[index_of(value)]; }

struct Digest {
  std::uint64_t value = 0;
  bool operator==(const Digest&) const = default;
};

// These take what is known to be valid.
Table table_of(const Widths& widths);
Width width_of(int bits);
Replicator replicator_of(const Widths& widths, const std::vector<std::string>& names);

// The values of a pose's lanes.
Record record_of(const Values& values);

Widths widths_of(const Table& table);

namespace op {

struct About {
  std::string_view name;
  std::string_view part;
  Role role = Role::both;
};

template <class Operation>
struct Written {
  Bytes bytes;
  Word bits = 0;
  bool operator==(const Written&) const = default;
  static void fields(auto& it, auto field) {
    field("bytes", it.bytes);
    field("bits", it.bits);
  }
};

// A record that a delta has rebuilt, and the bits read from the delta.
template <class Operation>
struct Rebuilt {
  Bytes bytes;
  Word bits = 0;
  std::optional<Values> values;  // in place of the bytes
  bool operator==(const Rebuilt&) const = default;
  void choose_form(auto has) {
    if (!has("bytes") && has("values")) values.emplace();
  }
  static void fields(auto& it, auto field) {
    it.values ? field("values", *it.values) : field("bytes", it.bytes);
    field("bits", it.bits);
  }
};

}  // namespace op
}  // namespace posewire::suite
