#include "trace/traced.hpp"

#include <algorithm>

namespace posewire::suite {

void RecordCost::add(const RecordCost& other) {
  whole += other.whole;
  delta += other.delta;
  whole_bits += other.whole_bits;
  delta_bits += other.delta_bits;
}

void SnapshotCounts::add(const SnapshotCounts& other) {
  using Counts = SnapshotCounts;
  for (const auto member : {&Counts::applied, &Counts::stale, &Counts::refused, &Counts::removals,
                            &Counts::acknowledgements, &Counts::partly_read, &Counts::misread,
                            &Counts::not_rebuilt, &Counts::could_be_deltas, &Counts::before_welcome,
                            &Counts::fragmented, &Counts::full, &Counts::bytes})
    this->*member += other.*member;
}

double TracedConnection::per_second(std::uint64_t bits) const {
  return seconds() > 0 ? static_cast<double>(bits) / seconds() : 0;
}

RecordCost TracedConnection::cost() const {
  RecordCost all;
  for (const auto& [index, type] : types) all.add(type.cost);
  return all;
}

bool TracedConnection::failed() const {
  return counts.misread > 0 || std::ranges::any_of(faults, &SenderFault::binding);
}

bool Traced::failed() const {
  return !could_not_run.empty() || (receiver && receiver->difference) ||
         std::ranges::any_of(connections, &TracedConnection::failed);
}

}  // namespace posewire::suite
