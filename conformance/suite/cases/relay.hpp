// Writing a request again for other types, so that it keeps its point: the same entities and ticks,
// the same lanes changed, and the same damage.
#pragma once

#include <optional>

#include "rules/game_layout.hpp"

namespace posewire::suite {

// The nearest request that the layout admits, if there is one.
std::optional<Request> relaid(const Request& request, const GameLayout& layout);

// A slot keeps its rotation. Any other lane keeps its low bits, and its top value stays the top.
Word relaid_value(Word value, const GameType& from, std::size_t old_lane, const GameType& to,
                  std::size_t lane);
std::vector<GameType> in_wire_order(const std::vector<MixedType>& types);
Bytes relaid_record(const Bytes& bytes, const GameType& from, const GameType& to);

}  // namespace posewire::suite
