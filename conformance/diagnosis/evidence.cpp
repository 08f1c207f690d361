#include "diagnosis/evidence.hpp"

#include "protocol/requests.hpp"

namespace posewire::suite {
namespace {

// Once the total is reached, only lists that are still very short may grow.
constexpr std::size_t kMaxBytesPerList = std::size_t{4} << 20;
constexpr std::size_t kMaxBytesInAll = std::size_t{20} << 20;
constexpr std::size_t kAssuredBytesPerList = std::size_t{1} << 18;

template <class... Lists>
std::size_t bytes_in(const Lists&... lists) {
  return (... + (lists.size() * sizeof(typename Lists::value_type)));
}

std::size_t size_of(const Request& in, const Reply& out) {
  std::size_t size = sizeof(Exchange) +
                     bytes_in(in.spelling.widths, in.widths, in.quaternions, in.words, in.baseline,
                              in.bytes, in.name, in.selection, out.why, out.name, out.widths,
                              out.lanes, out.words, out.quaternions, out.bytes, out.steps);
  for (const TypeEntry& type : in.types) size += sizeof type + type.name.size();
  for (const std::string& name : in.names) size += sizeof(std::string) + name.size();
  for (const Bytes& snapshot : in.snapshots) size += sizeof(Bytes) + snapshot.size();
  for (const ReceiveStep& step : out.steps) size += bytes_in(step.poses);
  for (const auto& snapshot : out.snapshots) size += snapshot ? snapshot->size() : 0;
  return size;
}

}  // namespace

bool Evidence::add(const Request& request, const Reply& expected, const Reply& got) {
  if (request.op == Op::sweep || (!got.ok() && got.status != Status::refused)) return false;
  if (request.op != Op::send) return keep(request, expected, got);

  // Senders may differ, but every one starts a lone entity with its whole record. That much shows
  // the mistakes of the other parts.
  if (request.steps.empty() || request.steps[0].poses.size() != 1) return false;
  const auto first_of = [](const Reply& reply) {
    return reply.snapshots.empty() ? reply : Reply{.snapshots = {reply.snapshots[0]}};
  };
  return keep(ask::send(request.widths, request.names, {request.steps[0]}), first_of(expected),
              first_of(got));
}

bool Evidence::keep(const Request& request, const Reply& expected, const Reply& got) {
  const bool wrong = !same_answer(expected, got);
  OfOperation& kept = operations_[index_of(request.op)];
  std::size_t& bytes = kept.bytes[wrong ? 1 : 0];
  if (bytes < (bytes_in_all_ < kMaxBytesInAll ? kMaxBytesPerList : kAssuredBytesPerList)) {
    const std::size_t size = size_of(request, got);
    bytes += size;
    bytes_in_all_ += size;
    (wrong ? kept.wrong : kept.right).push_back({request, got});
  }
  return wrong;
}

}  // namespace posewire::suite
