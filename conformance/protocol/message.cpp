#include "protocol/message.hpp"

namespace posewire::suite {

std::vector<Op> Op::all() {
  std::vector<Op> ops;
  for (std::size_t index = 0; index < kOps; ++index) ops.emplace_back(index);
  return ops;
}

std::optional<Op> Op::find(std::string_view name) {
  for (std::size_t index = 0; index < kOps; ++index) {
    if (Op(index).name() == name) return Op(index);
  }
  return std::nullopt;
}

Request blank_request(Op op) {
  static const auto blanks = []<class... Each>(OperationList<Each...> /*list*/) {
    return std::array{Request(Each())...};
  }(Operations());
  return blanks[op.index()];
}

Request with_budget(const Request& request, int budget) {
  const auto* send = request.as<op::Send>();
  if (send == nullptr || send->budget || budget == kDefaultBudget) return request;
  return op::Send{send->widths, send->names, send->steps, budget};
}

bool same_answer(const Reply& a, const Reply& b) {
  return a.status == b.status && (a.any_ == b.any_ || *a.any_ == *b.any_);
}

std::optional<std::pair<std::size_t, std::size_t>> miscount(const Request& request,
                                                            const Reply& reply) {
  std::pair<std::size_t, std::size_t> counts;
  request.visit([&]<class T>(const T& asked) {
    if constexpr (requires { asked.items(); }) {
      if (reply.ok()) counts = {asked.items(), reply.of<T>().items()};
    }
  });
  return counts.first == counts.second ? std::nullopt : std::optional(counts);
}

}  // namespace posewire::suite
