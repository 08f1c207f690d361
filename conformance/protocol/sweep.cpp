#include "protocol/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/operations.hpp"

namespace posewire::suite {

void run_sweep(Codec& codec, const Sweep& sweep,
               const std::function<void(std::span<const Word>)>& sink) {
  constexpr Word kPiece = 2048;
  std::vector<Word> output;
  for (Word done = 0; done < sweep.count; done += kPiece) {
    const Sweep piece{sweep.of, sweep.width, sweep.start + done,
                      std::min(kPiece, sweep.count - done)};
    output.resize(piece.count * words_per_input(piece));
    codec.sweep_output(piece, output);
    sink(output);
  }
}

Request ordinary_request(const Sweep& sweep, const std::vector<Word>& inputs) {
  Request request{.op = sweep.of};
  if (!is_float_sweep(sweep)) request.width = width_of(sweep.width);
  if (sweep.of == Op::pack) {
    for (const Word input : inputs) request.quaternions.push_back(swept_quaternion(input));
  } else {
    request.words = inputs;
  }
  return request;
}

std::vector<Sweep> sweep_blocks() {
  std::vector<Sweep> blocks;
  const auto cover = [&](Op of, int width, int input_bits) {
    const std::uint64_t inputs = std::uint64_t{1} << input_bits;
    for (std::uint64_t start = 0; start < inputs; start += kMaxSweepCount) {
      const auto count = static_cast<Word>(std::min<std::uint64_t>(inputs, kMaxSweepCount));
      blocks.push_back({of, width, static_cast<Word>(start), count});
    }
  };
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width) {
    cover(Op::widen, width, width_of(width).lane_bits());
    cover(Op::narrow, width, 32);
  }
  cover(Op::unpack, 0, 32);
  cover(Op::pack, 0, 32);
  return blocks;
}

std::string sweep_id(const Sweep& block) {
  const std::string width = is_float_sweep(block) ? "" : fmt::format("w{}/", block.width);
  return fmt::format("sweep/{}/{}{:08x}", name_of(block.of), width, block.start);
}

}  // namespace posewire::suite
