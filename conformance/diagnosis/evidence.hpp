#pragma once

#include <array>
#include <bitset>
#include <deque>

#include "protocol/message.hpp"
#include "protocol/part.hpp"

namespace posewire::suite {

using OpSet = std::bitset<kOps>;

// A codec's answers, kept for testing hypotheses against. It holds all of a default run, and stops
// growing after that.
class Evidence {
 public:
  struct OfOperation {
    std::deque<Exchange> wrong;  // not what the reference answers
    std::deque<Exchange> right;
    std::array<std::size_t, 2> bytes{};  // roughly, of each list
  };

  // True if the answer is wrong in a way that a hypothesis can be tested on.
  bool add(const Request& request, const Reply& expected, const Reply& got);
  const OfOperation& of(Op op) const { return operations_[index_of(op)]; }

 private:
  bool keep(const Request& request, const Reply& expected, const Reply& got);

  std::array<OfOperation, kOps> operations_;
  std::size_t bytes_in_all_ = 0;
};

}  // namespace posewire::suite
