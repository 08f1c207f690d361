#pragma once

#include <vector>

#include "protocol/message.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

// The work of earlier chapters that a request holds, as requests of their own. If a codec gets one
// of these wrong, it cannot be expected to get the whole right.
std::vector<Request> ingredients_of(const Request& request);

// Whether that part builds on the rule's. A delta is taken between records as they are, so it does
// not build on narrowing.
bool can_spoil(Rule root, Part part);

}  // namespace posewire::suite
