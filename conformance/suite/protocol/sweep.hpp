// What a sweep computes, and the blocks that cover every input.
#pragma once

#include <functional>
#include <span>

#include "protocol/codec.hpp"
#include "support/digest.hpp"

namespace posewire::suite {

inline constexpr Word kMaxSweepCount = Word{1} << 24;
inline constexpr Word kPositionsInARequest = 3;

inline QuaternionBits swept_quaternion(Word input) {
  return {0x3DCCCCCD, input, 0xBE99999A, 0x3F333333};
}

inline std::size_t words_per_input(const op::Sweep& sweep) {
  return sweep.of == Swept::unpack ? 4 : 1;
}
inline std::uint64_t output_bytes(const op::Sweep& sweep) {
  return std::uint64_t{4} * words_per_input(sweep) * sweep.count;
}

// Hands the output to `sink` a cache-sized piece at a time.
void run_sweep(Codec& codec, const op::Sweep& sweep,
               const std::function<void(std::span<const Word>)>& sink);

// For a sweep, the operation that it runs; for any other request, its own.
Op operation_behind(const Request& request);
inline Word most_ordinary_inputs(const op::Sweep& sweep) {
  return sweep.of == Swept::position ? kPositionsInARequest : kMaxSweepCount;
}
// The same question put to that operation, for some of the sweep's inputs or for all. Those past
// most_ordinary_inputs() are left out.
Request ordinary_request(const op::Sweep& sweep, const std::vector<Word>& inputs);
Request ordinary_request(const op::Sweep& sweep);
// The reply to such a request, as the sweep's output.
std::vector<Word> output_in(const Reply& reply, const op::Sweep& sweep);

// All the blocks, in a fixed order.
std::vector<op::Sweep> sweep_blocks();
std::string sweep_id(const op::Sweep& block);  // such as "sweep/narrow/w4/01000000"

}  // namespace posewire::suite
