#include "protocol/message.hpp"

namespace posewire::suite {
namespace {

template <class T>
std::shared_ptr<const void> moved_to_heap(void* value) {
  return std::make_shared<T>(std::move(*static_cast<T*>(value)));
}

template <class... Each>
struct TypeList {};
template <class... Each>
constexpr auto movers_of(TypeList<Each...> /*types*/) {
  return std::array{&moved_to_heap<Each>...};
}

}  // namespace

template <>
constinit const AnyRequest::Movers AnyRequest::kMovers =
    movers_of(Operations::Requests<TypeList>());
template <>
constinit const AnyResult::Movers AnyResult::kMovers = movers_of(Operations::Results<TypeList>());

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
  if (a.status != b.status || a.any_.index() != b.any_.index()) return false;
  return a.any_.is_same_object(b.any_) ||
         a.visit([&]<class T>(const T& result) { return result == *b.any_.as<T>(); });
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
