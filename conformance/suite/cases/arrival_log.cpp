#include "cases/arrival_log.hpp"

#include <algorithm>

namespace posewire::suite {

std::span<const Arrival> Track::history() const {
  return std::span(all).last(std::min(all.size() - removed, kHistoryLength));
}

const Arrival* Track::baseline(Tick wanted) const {
  for (const Arrival& arrival : history()) {
    if (arrival.captured == wanted) return &arrival;
  }
  return nullptr;
}

void ArrivalLog::remove(Entity entity) {
  for (auto& [index, track] : entities_[entity]) track.removed = track.all.size();
}

const Arrival* ArrivalLog::add(const Lanes& lanes, Tick tick, const MixedEntry& entry) {
  Track& track = entities_[entry.entity][entry.wire_index];
  Arrival arrival{capture_tick(tick, entry), {}, arrivals_of(entry.entity)};
  if (const auto* delta = std::get_if<BaselineChanges>(&entry.body)) {
    const Arrival* baseline = track.baseline(arrival.captured - delta->distance);
    if (baseline == nullptr) return nullptr;
    arrival.values = apply_changes(lanes, baseline->values, delta->changes);
  } else {
    arrival.values = std::get<Values>(entry.body);
  }
  return &track.all.emplace_back(std::move(arrival));
}

std::size_t ArrivalLog::arrivals_of(Entity entity) {
  std::size_t arrivals = 0;
  for (const auto& [index, track] : entities_[entity]) arrivals += track.all.size();
  return arrivals;
}

}  // namespace posewire::suite
