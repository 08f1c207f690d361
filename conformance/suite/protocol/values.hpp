// The values that requests and replies are made of. `fields` shows each of an object's members to
// `field`, under its JSON key; one that is a std::optional may be left out.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "posewire/identity.hpp"
#include "posewire/rotation.hpp"
#include "posewire/snapshot.hpp"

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

// A pose replicator if it has widths, else a named type.
struct TypeEntry {
  std::optional<Widths> widths;
  std::string name;
  static void fields(auto& it, auto field) {
    field("widths", it.widths);
    if (!it.widths) field("name", it.name);
  }
};

struct EntityPose {
  Entity entity = 0;
  Pose pose;
  bool operator==(const EntityPose&) const = default;
  static void fields(auto& it, auto field) {
    field("entity", it.entity);
    pose_fields(it.pose, field);
  }
};

struct SendStep {
  Tick tick = 0;
  std::vector<Tick> acks;
  std::vector<EntityPose> poses;
  static void fields(auto& it, auto field) {
    field("tick", it.tick);
    field("acks", it.acks);
    field("poses", it.poses);
  }
};

// An enum is a string in JSON, if it has a names_of().
enum class StepOutcome { applied, stale, refused };
constexpr auto names_of(StepOutcome /*any*/) {
  return std::to_array<std::string_view>({"applied", "stale", "refused"});
}

enum class Swept { narrow, widen, pack, unpack, position };
constexpr auto names_of(Swept /*any*/) {
  return std::to_array<std::string_view>({"narrow", "widen", "pack", "unpack", "position"});
}

template <class Enum>
requires requires(Enum value) { names_of(value); }
constexpr std::string_view name_of(Enum value) { return names_of(value)[index_of(value)]; }

struct ReceiveStep {
  StepOutcome outcome = StepOutcome::applied;
  std::vector<EntityPose> poses;
  bool operator==(const ReceiveStep&) const = default;
  static void fields(auto& it, auto field) {
    field("outcome", it.outcome);
    if (it.outcome != StepOutcome::refused) field("poses", it.poses);
  }
};

struct Digest {
  std::uint64_t value = 0;
  bool operator==(const Digest&) const = default;
};

// These take what is known to be valid.
Table table_of(const Widths& widths);
Width width_of(int bits);
Replicator replicator_of(const Widths& widths, const std::vector<std::string>& names);

Widths widths_of(const Table& table);
Result<Registry> registry_of(const std::vector<TypeEntry>& types);
// The registry's types for `receive` and `send`.
std::vector<TypeEntry> connection_types(const Widths& widths,
                                        const std::vector<std::string>& names);

}  // namespace posewire::suite
