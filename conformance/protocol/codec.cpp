#include "protocol/codec.hpp"

#include <algorithm>

#include "protocol/operations.hpp"
#include "protocol/sweep.hpp"
#include "support/version.hpp"

namespace posewire::suite {

Reply Codec::answer(const Request& request) {
  if (request.op != Op::hello && !offers(request.op)) return reply_with(Status::unsupported);
  return (this->*operation(request.op).answer)(request);
}

std::string Codec::version() const { return std::string(kSuiteVersion); }

Reply Codec::hello(const Request& /*request*/) {
  Reply reply{.protocol = kProtocolVersion, .name = name(), .version = version()};
  for (const Operation& each : operations()) {
    if (each.op != Op::hello && offers(each.op)) reply.ops.emplace_back(each.name);
  }
  return reply;
}

Reply Codec::sweep(const Request& request) {
  if (!offers(request.sweep.of)) return reply_with(Status::unsupported);
  Xxh3 hash;
  run_sweep(*this, request.sweep, [&](std::span<const Word> out) { hash.add_little_endian(out); });
  return {.digest = {hash.value(), std::nullopt}};
}

void Codec::sweep_output(const Sweep& sweep, std::span<Word> output) {
  std::vector<Word> inputs(sweep.count);
  for (Word i = 0; i < sweep.count; ++i) inputs[i] = sweep.start + i;
  const Reply reply = answer(ordinary_request(sweep, inputs));
  auto next = std::copy(reply.words.begin(), reply.words.end(), output.begin());
  for (const QuaternionBits& q : reply.quaternions) next = std::copy(q.begin(), q.end(), next);
}

}  // namespace posewire::suite
