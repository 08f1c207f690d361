// Plays clips through a codec.
#pragma once

#include <functional>

#include "motion/measurement.hpp"
#include "protocol/message.hpp"

namespace posewire::suite {

// Must give a result of the right shape, or throw.
using AskCodec = std::function<Reply(const Request&)>;

// Fills in `measurement`, which needs only its link, its budget and its tables' names and widths.
void measure_clips(ClipSet& clips, const AskCodec& ask_codec, Measurement& measurement);

}  // namespace posewire::suite
