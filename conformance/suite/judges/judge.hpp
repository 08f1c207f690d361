// One judge for each operation, wherever the case came from. A judge reports at every level, and
// the score drops what is above the level being checked.
//
// A judge compares with the reference, so it blames a `behaviour` rule only for what is wrong in
// every bit order and with every hash.
#pragma once

#include "judges/judged_case.hpp"

namespace posewire::suite {

// These throw InputError if the request is beyond the reference's limits.
JudgedCase judge_case(std::string id, Exchange exchange);
Judgement judge(const Exchange& exchange);
Judgement judge(const Request& request, const Reply& got);

// The reply as words and bytes, for a caller that goes on with it. Nothing if it is in a game's own
// terms, and wrong. Throws InputError at `behaviour`, where those cannot be judged.
std::optional<Reply> in_words(const Exchange& exchange, Level level);

// A sweep, against the codec's own answer to its ordinary request.
Judgement judge_sweep_by(const Reply& ordinary, const op::Sweep& sweep, const Reply& got);
// The rule that a wrong digest breaks, as far as a digest can tell.
Rule rule_of(const op::Sweep& sweep);

}  // namespace posewire::suite
