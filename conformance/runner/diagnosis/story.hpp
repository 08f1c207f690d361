#pragma once

#include "judges/judgement.hpp"

namespace posewire::suite {

// A receiver's or a sender's script, decoded: a line for each step, with a mark at the one that
// `message` is about. Empty for any other request.
std::vector<std::string> story_of(const Exchange& exchange, const Message& message);

}  // namespace posewire::suite
