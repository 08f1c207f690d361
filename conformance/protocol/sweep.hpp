// What a sweep computes, and the blocks that cover every input.
#pragma once

#include <functional>
#include <span>

#include "protocol/codec.hpp"
#include "support/digest.hpp"

namespace posewire::suite {

inline constexpr Word kMaxSweepCount = Word{1} << 24;

inline QuaternionBits swept_quaternion(Word input) {
  return {0x3DCCCCCD, input, 0xBE99999A, 0x3F333333};
}

inline std::size_t words_per_input(const Sweep& sweep) { return sweep.of == Op::unpack ? 4 : 1; }
inline bool is_float_sweep(const Sweep& sweep) { return sweep.width == 0; }
inline std::uint64_t output_bytes(const Sweep& sweep) {
  return std::uint64_t{4} * words_per_input(sweep) * sweep.count;
}

// Hands the output to `sink` a cache-sized piece at a time.
void run_sweep(Codec& codec, const Sweep& sweep,
               const std::function<void(std::span<const Word>)>& sink);

// The same question for some of the sweep's inputs, put to the operation itself.
Request ordinary_request(const Sweep& sweep, const std::vector<Word>& inputs);

// All 2,600 blocks, in a fixed order.
std::vector<Sweep> sweep_blocks();
std::string sweep_id(const Sweep& block);  // such as "sweep/narrow/w4/01000000"

}  // namespace posewire::suite
