// The C interface's functions for lanes, transform and mixed: whether a codec has them, and how
// they are called.
#pragma once

#include <span>

#include "subject/c_buffers.hpp"

namespace posewire::suite {

bool has_game(const posewire_codec& c, Op op);

Reply call_game(const CCall& in, const op::LanesEncode& request);
Reply call_game(const CCall& in, const op::LanesDecode& request);
Reply call_game(const CCall& in, const op::TransformType& request);
Reply call_game(const CCall& in, const op::TransformEncode& request);
Reply call_game(const CCall& in, const op::TransformDecode& request);
Reply call_game(const CCall& in, const op::Type& request);
Reply call_game(const CCall& in, const op::MixedReceive& request);

void sweep_positions(const posewire_codec& c, Word start, std::span<Word> levels);

}  // namespace posewire::suite
