// Writing a request again for other types, so that it keeps its point: the same entities and ticks,
// the same lanes changed, and the same damage.
#pragma once

#include <optional>

#include "rules/game_layout.hpp"

namespace posewire::suite {

// The nearest request that the layout admits, if there is one.
std::optional<Request> relaid(const Request& request, const GameLayout& layout);

Bytes relaid_record(const Bytes& bytes, const GameType& from, const GameType& to);

}  // namespace posewire::suite
