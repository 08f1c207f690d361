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
  return op::Sweep::Result{{hash.value()}};
}

void Codec::sweep_output(const op::Sweep& sweep, std::span<Word> output) {
  const std::vector<Word> words = output_in(answer(ordinary_request(sweep)), sweep);
  std::copy(words.begin(), words.end(), output.begin());
}

}  // namespace posewire::suite
