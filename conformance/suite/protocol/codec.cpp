#include "protocol/codec.hpp"

#include <algorithm>

#include "protocol/sweep.hpp"

namespace posewire::suite {

Reply Codec::answer(const Request& request) {
  if (request.as<op::Hello>() != nullptr) {
    op::Hello::Result hello{.name = name(), .version = version()};
    for (const Op each : Op::all()) {
      if (each != request.op() && offers(each)) hello.ops.emplace_back(each.name());
    }
    return hello;
  }
  if (!offers(request.op()) || !offers(operation_behind(request))) return Status::unsupported;
  const auto* sweep = request.as<op::Sweep>();
  if (sweep == nullptr) return carry_out(request);
  Xxh3 hash;
  run_sweep(*this, *sweep, [&](std::span<const Word> out) { hash.add_little_endian(out); });
  return taken_error().value_or(Reply(op::Sweep::Result{{hash.value()}}));
}

void Codec::sweep_output(const op::Sweep& sweep, std::span<Word> output) {
  auto next = output.begin();
  for (Word done = 0; done < sweep.count; done += most_ordinary_inputs(sweep)) {
    const op::Sweep piece{sweep.of, sweep.width, sweep.start + done,
                          std::min(most_ordinary_inputs(sweep), sweep.count - done)};
    const std::vector<Word> words = output_in(answer(ordinary_request(piece)), piece);
    next = std::copy(words.begin(), words.end(), next);
  }
}

}  // namespace posewire::suite
