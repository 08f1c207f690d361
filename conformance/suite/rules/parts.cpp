#include "rules/parts.hpp"

#include <algorithm>

#include "protocol/sweep.hpp"

namespace posewire::suite {
namespace {

constexpr auto kPartOfOp = [] {
  std::array<std::optional<Part>, kOps> parts{};
  for (std::size_t op = 0; op < kOps; ++op) {
    const std::string_view name = Operations::kAbout[op].part;
    std::size_t part = 0;
    while (!name.empty() && names_of(Part()).at(part) != name) ++part;  // or it does not compile
    if (!name.empty()) parts[op] = std::optional(kParts[part]);
  }
  return parts;
}();

}  // namespace

std::optional<Part> part_of(Op op) { return kPartOfOp[op.index()]; }
Part part_of(const Request& request) { return part_of(operation_behind(request)).value(); }

}  // namespace posewire::suite
