#include "protocol/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace posewire::suite {

void run_sweep(Codec& codec, const op::Sweep& sweep,
               const std::function<void(std::span<const Word>)>& sink) {
  constexpr Word kPiece = 2048;
  std::vector<Word> output;
  for (Word done = 0; done < sweep.count; done += kPiece) {
    const op::Sweep piece{sweep.of, sweep.width, sweep.start + done,
                          std::min(kPiece, sweep.count - done)};
    output.resize(piece.count * words_per_input(piece));
    codec.sweep_output(piece, output);
    sink(output);
  }
}

Op operation_behind(const Request& request) {
  const auto* sweep = request.as<op::Sweep>();
  return sweep == nullptr ? request.op() : ordinary_request(*sweep, {}).op();
}

Request ordinary_request(const op::Sweep& sweep, const std::vector<Word>& inputs) {
  if (sweep.of == Swept::narrow) return op::Narrow{width_of(sweep.width), inputs};
  if (sweep.of == Swept::widen) return op::Widen{width_of(sweep.width), inputs};
  if (sweep.of == Swept::unpack) return op::Unpack{inputs};
  if (sweep.of == Swept::position) {
    const int axes = std::clamp<int>(static_cast<int>(inputs.size()), 1, kPositionsInARequest);
    op::TransformEncode request{*Axes::Of((1 << axes) - 1), TransformBits::of({})};
    for (int axis = 0; axis < axes && !inputs.empty(); ++axis)
      request.transform.position[axis] = {inputs[axis]};
    return request;
  }
  op::Pack request;
  for (const Word input : inputs) request.quaternions.push_back(swept_quaternion(input));
  return request;
}

Request ordinary_request(const op::Sweep& sweep) {
  std::vector<Word> inputs(sweep.count);
  std::iota(inputs.begin(), inputs.end(), sweep.start);
  return ordinary_request(sweep, inputs);
}

std::vector<Word> output_in(const Reply& reply, const op::Sweep& sweep) {
  if (sweep.of == Swept::narrow) return reply.of<op::Narrow>().narrowed;
  if (sweep.of == Swept::widen) return reply.of<op::Widen>().packed;
  if (sweep.of == Swept::pack) return reply.of<op::Pack>().packed;
  std::vector<Word> words;
  if (sweep.of == Swept::position) {
    Bytes record = reply.of<op::TransformEncode>().bytes;
    record.resize(std::size_t{2} * std::min(sweep.count, kPositionsInARequest));
    for (std::size_t at = 0; at < record.size(); at += 2)
      words.push_back(record[at] | Word{record[at + 1]} << 8);
    return words;
  }
  for (const QuaternionBits& q : reply.of<op::Unpack>().quaternions)
    words.insert(words.end(), q.begin(), q.end());
  return words;
}

std::vector<op::Sweep> sweep_blocks() {
  std::vector<op::Sweep> blocks;
  const auto cover = [&](Swept of, int width, int input_bits) {
    const std::uint64_t inputs = std::uint64_t{1} << input_bits;
    for (std::uint64_t start = 0; start < inputs; start += kMaxSweepCount) {
      const auto count = static_cast<Word>(std::min<std::uint64_t>(inputs, kMaxSweepCount));
      blocks.push_back({of, width, static_cast<Word>(start), count});
    }
  };
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width) {
    cover(Swept::widen, width, width_of(width).lane_bits());
    cover(Swept::narrow, width, 32);
  }
  cover(Swept::unpack, 0, 32);
  cover(Swept::pack, 0, 32);
  cover(Swept::position, 0, 32);
  return blocks;
}

std::string sweep_id(const op::Sweep& block) {
  const std::string width = block.has_width() ? fmt::format("w{}/", block.width) : "";
  return fmt::format("sweep/{}/{}{:08x}", name_of(block.of), width, block.start);
}

}  // namespace posewire::suite
