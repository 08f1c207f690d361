// The parts of a codec, which are checked and reported apart.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

#include "protocol/message.hpp"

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
  sender,
  lanes,
  transform,
  mixed,
  transport  // of a running game; no adapter has it
};
constexpr auto names_of(Part /*any*/) {
  return std::to_array<std::string_view>({"table", "rotation", "narrowing", "record", "delta",
                                          "identity", "selection", "receiver", "sender", "lanes",
                                          "transform", "mixed", "transport"});
}

inline constexpr auto kParts = [] {
  std::array<Part, names_of(Part()).size()> parts{};
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = static_cast<Part>(i);
  return parts;
}();
using PartSet = std::bitset<kParts.size()>;

// A codec without a core part is incomplete. The others are checked when offered.
constexpr bool is_core(Part part) { return part <= Part::identity; }
// The others have no promise that holds in a layout of the codec's own.
constexpr bool has_behaviour(Part part) {
  return part <= Part::selection || part == Part::lanes || part == Part::transform;
}

// Nothing for `hello` and `sweep`.
std::optional<Part> part_of(Op op);
// For any request but `hello`.
Part part_of(const Request& request);
// The decoders whose work a receiver does too.
inline bool is_inside_pose_snapshots(Op op) {
  return op == Op("unpack") || op == Op("widen") || op == Op("decode") || op == Op("delta_decode");
}
inline bool is_inside_mixed_snapshots(Op op) {
  return is_inside_pose_snapshots(op) || op == Op("lanes_decode") || op == Op("transform_decode");
}
// Whether the cases of one part answer for the other. Type names come from `table`.
constexpr bool serves(Part asked, Part other) {
  return asked == other || (asked == Part::table && other == Part::identity);
}

}  // namespace posewire::suite
