// Cases for the numbers of the protocol: values that agree in their low 8, 16 and 24 bits, values
// on both sides of each varint's edge, and those edges in a snapshot that is full.
#pragma once

#include <string>
#include <vector>

#include "protocol/message.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

inline constexpr std::array<int, 3> kLowBits = {8, 16, 24};
// The least value with two, three, four and five groups.
inline constexpr std::array<Word, 4> kVarintEdges = {1U << 7, 1U << 14, 1U << 21, 1U << 28};

struct EdgeCase {
  std::string id;
  std::vector<Rule> rules;
  std::string about;
  Request request;
};

struct EdgeCases : std::vector<EdgeCase> {
  void add(std::string id, std::vector<Rule> rules, std::string about, Request request) {
    push_back({std::move(id), std::move(rules), std::move(about), std::move(request)});
  }
};

// The tables, registries, records and selections.
EdgeCases core_edges();
EdgeCases receiver_edges();
EdgeCases sender_edges();
// Worlds that just fit a budget, and that are just too large for it. Each has a table of its own,
// unless one is given.
EdgeCases full_snapshots(std::size_t budget_bits, const Widths& table = {});

}  // namespace posewire::suite
