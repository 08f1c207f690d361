#include "motion/link.hpp"

#include <algorithm>
#include <cmath>

namespace posewire::suite {
namespace {

constexpr Entity kCharacter = 1;

}  // namespace

std::uint64_t LinkQuality::round_trip_ticks(double rate) const {
  // Files round their frame time, which must not turn 6 ticks into 7.
  const double ticks = 2 * latency_ms / 1000 * rate * (1 - 1e-3);
  return static_cast<std::uint64_t>(std::max(1.0, std::ceil(ticks)));
}

SimulatedLink::SimulatedLink(const Table& table, const LinkQuality& quality, double rate,
                             std::uint64_t seed)
    : table_(table),
      loss_share_(quality.loss_percent / 100),
      round_trip_(quality.round_trip_ticks(rate)),
      random_("link", seed),
      sender_({table}),
      receiver_({table}) {}

bool SimulatedLink::is_lost() { return (random_.signed_unit() + 1) / 2 < loss_share_; }

// With a constant latency no packet overtakes another. So a snapshot can arrive at once, and its
// acknowledgement wait for the whole round trip.
SimulatedLink::Outcome SimulatedLink::tick(const Pose& pose) {
  ++now_;
  while (!acknowledgements_.empty() && acknowledgements_.front() + round_trip_ <= now_) {
    sender_.acknowledge(acknowledgements_.front());
    acknowledgements_.pop_front();
  }
  const bool snapshot_is_lost = is_lost();
  const bool acknowledgement_is_lost = is_lost();
  const std::optional<Bytes> snapshot = sender_.send(now_, {{kCharacter, pose}});
  if (snapshot && !snapshot_is_lost && receiver_.receive(*snapshot) && !acknowledgement_is_lost)
    acknowledgements_.push_back(now_);
  const std::map<Entity, Pose> held = receiver_.poses();
  return {snapshot ? 8 * snapshot->size() : 0,
          held.empty() || held.begin()->second != to_pose(table_, to_record(table_, pose))};
}

}  // namespace posewire::suite
