#include "diagnosis/evidence.hpp"

#include <algorithm>
#include <type_traits>

namespace posewire::suite {
namespace {

// Once the total is reached, only lists that are still very short may grow.
constexpr std::size_t kMaxBytesPerList = std::size_t{4} << 20;
constexpr std::size_t kMaxBytesInAll = std::size_t{20} << 20;
constexpr std::size_t kAssuredBytesPerList = std::size_t{1} << 18;

template <class T>
std::size_t size_of(const T& value) {
  std::size_t size = 0;
  if constexpr (std::is_trivially_copyable_v<T>) {
    size = sizeof value;
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) size += size_of(item);
  } else if constexpr (requires { *value; }) {
    size = value ? size_of(*value) : 0;
  } else {
    T::fields(value, [&](std::string_view /*key*/, const auto& field) { size += size_of(field); });
  }
  return size;
}

// Senders may differ, but every one starts a lone entity with its whole record. That much shows
// the mistakes of the other parts.
std::optional<Exchange> comparable_part_of(const Exchange& exchange) {
  if (exchange.request.op() == Op("sweep") || !exchange.reply.answered()) return std::nullopt;
  const auto* send = exchange.request.as<op::Send>();
  if (send == nullptr) return exchange;
  if (send->steps.empty() || send->steps[0].poses.size() != 1) return std::nullopt;
  const auto first_of = [](const Reply& reply) {
    if (!reply.ok() || reply.of<op::Send>().snapshots.empty()) return reply;
    return Reply(op::Send::Result{{reply.of<op::Send>().snapshots[0]}});
  };
  return Exchange{op::Send{send->widths, send->names, {send->steps[0]}}, first_of(exchange.reply),
                  first_of(exchange.expected)};
}

}  // namespace

OpSet Evidence::add(const JudgedCase& judged) {
  OpSet wrong_ops;
  // The trials that pass are too many to keep.
  if (judged.exchanges.size() > 1 && judged.judgement.findings().empty()) return wrong_ops;
  for (const Exchange& exchange : judged.exchanges) {
    if (const auto part = comparable_part_of(exchange); part && keep(*part))
      wrong_ops.set(exchange.request.op().index());
  }
  return wrong_ops;
}

bool Evidence::keep(const Exchange& exchange) {
  const bool wrong = exchange.differs();
  OfOperation& kept = operations_[exchange.request.op().index()];
  std::size_t& bytes = kept.bytes[wrong ? 1 : 0];
  if (bytes < (bytes_in_all_ < kMaxBytesInAll ? kMaxBytesPerList : kAssuredBytesPerList)) {
    const auto measure = [](const auto& fields) { return size_of(fields); };
    const std::size_t size = 2 * sizeof exchange + exchange.request.visit(measure) +
                             (exchange.reply.ok() ? exchange.reply.visit(measure) : 0);
    bytes += size;
    bytes_in_all_ += size;
    // A right reply is the reference's, which may be in memory anyway.
    (wrong ? kept.wrong : kept.right)
        .push_back(
            {exchange.request, wrong ? exchange.reply : exchange.expected, exchange.expected});
  }
  return wrong;
}

void Evidence::add_symptom(const Finding& finding, const JudgedCase& judged,
                           const OpSet& wrong_ops) {
  Symptoms& symptoms = symptoms_[finding.rule];
  symptoms.wrong_ops |= wrong_ops;
  if ((wrong_ops.none() && judged.part != Part::sender) || finding.rule.is_of_the_protocol())
    symptoms.has_other_failures = true;
  if (!symptoms.suspects) symptoms.suspects = finding.suspects;
  std::erase_if(*symptoms.suspects, [&](std::string_view suspect) {
    return std::find(finding.suspects.begin(), finding.suspects.end(), suspect) ==
           finding.suspects.end();
  });
}

}  // namespace posewire::suite
