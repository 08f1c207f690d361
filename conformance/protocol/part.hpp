#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace posewire::suite {

enum class Part {
  table,
  rotation,
  narrowing,
  record,
  delta,
  identity,
  selection,
  receiver,
  sender
};

inline constexpr std::array kParts = {Part::table,     Part::rotation, Part::narrowing,
                                      Part::record,    Part::delta,    Part::identity,
                                      Part::selection, Part::receiver, Part::sender};

template <class Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

constexpr std::string_view name_of(Part part) {
  constexpr std::array<std::string_view, kParts.size()> kNames = {
      "table",    "rotation",  "narrowing", "record", "delta",
      "identity", "selection", "receiver",  "sender"};
  return kNames[index_of(part)];
}

// A codec without a core part is incomplete. The others are checked when offered.
constexpr bool is_core(Part part) { return part <= Part::identity; }

}  // namespace posewire::suite
