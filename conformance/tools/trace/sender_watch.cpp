#include "trace/sender_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxSuspicions = 256;
// So many removals fit in any budget that can hold a pose.
constexpr std::size_t kRemovalsSureToFit = 16;

void raise_to(std::optional<Tick>& newest, Tick tick) {
  if (!newest || is_after(tick, *newest)) newest = tick;
}

bool reaches(const std::optional<Tick>& newest, Tick tick) {
  return newest && !is_after(tick, *newest);
}

std::size_t digest_of(ByteSpan bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void SenderWatch::note_read(Tick tick) { snapshots_[tick % kRememberedTicks] = {tick, true}; }

void SenderWatch::note_snapshot(Tick tick, ByteSpan bytes, bool follows_gap) {
  if (last_seen_ && follows_gap) ticks_[*last_seen_ % kRememberedTicks].is_beside_a_gap = true;
  ticks_[tick % kRememberedTicks] = {tick, digest_of(bytes), last_seen_ != tick - 1, follows_gap};
  last_seen_ = tick;
}

bool SenderWatch::repeats_a_tick(Tick tick, ByteSpan bytes) {
  SeenTick& first = ticks_[tick % kRememberedTicks];
  if (first.tick != tick || first.digest == digest_of(bytes)) return false;
  return first.repeated = true;
}

bool SenderWatch::was_repeated(Tick tick) const {
  const SeenTick& seen = ticks_[tick % kRememberedTicks];
  return seen.tick == tick && seen.repeated;
}

bool SenderWatch::may_have_been_repeated(Tick tick) const {
  const SeenTick& seen = ticks_[tick % kRememberedTicks];
  return seen.tick == tick && seen.skips_ticks && seen.is_beside_a_gap;
}

void SenderWatch::note_acknowledgements_missed_up_to(Tick tick) {
  raise_to(acknowledgements_missed_up_to_, tick);
}

void SenderWatch::note_missed_up_to(Tick tick) { raise_to(missed_up_to_, tick); }

void SenderWatch::note_acknowledgement(Tick tick, bool after_gap) {
  ReadSnapshot& snapshot = snapshots_[tick % kRememberedTicks];
  const bool was_read = snapshot.read && snapshot.tick == tick;
  if (was_read) snapshot.acknowledged = true;
  if (!was_read) note_missed_up_to(tick);
  // A client acknowledges its last applied tick, so those in the gap were for none after this one.
  if (after_gap || !was_read) raise_to(acknowledgements_missed_up_to_, tick);
  raise_to(newest_acknowledged_, tick);
  ++acknowledgements_;
  settle();
}

bool SenderWatch::missed_since(Tick tick) const { return reaches(missed_up_to_, tick); }

bool SenderWatch::acknowledgement_missed_since(Tick tick) const {
  return reaches(acknowledgements_missed_up_to_, tick);
}

bool SenderWatch::acknowledged(Tick tick) const {
  const ReadSnapshot& snapshot = snapshots_[tick % kRememberedTicks];
  return snapshot.tick != tick || snapshot.acknowledged;
}

bool SenderWatch::client_may_know_more_since(Tick tick) const {
  if (!missed_up_to_ || !missed_since(tick)) return false;
  return acknowledgement_missed_since(tick) || !reaches(newest_acknowledged_, *missed_up_to_);
}

void SenderWatch::blame(Rule rule, std::uint64_t packet, const std::string& what,
                        std::optional<Rule> cause, bool may_be_a_repeat) {
  const auto found = std::ranges::find_if(faults_, [&](const SenderFault& fault) {
    return fault.rule == rule && fault.cause == cause;
  });
  if (found == faults_.end()) {
    // A client that lost some of the copies still has the baseline.
    const bool binding = !rule.is_advisory() && cause != Rule("NET-15");
    faults_.push_back({rule, binding, 1, packet, what, cause, may_be_a_repeat});
  } else {
    ++found->count;
    found->may_be_a_repeat = found->may_be_a_repeat && may_be_a_repeat;
  }
}

void SenderWatch::suspect(Suspicion suspicion) {
  if (suspicions_.size() == kMaxSuspicions) {
    suspicions_.pop_front();
    ++dropped_suspicions_;
  }
  suspicion.acknowledgements_before = acknowledgements_;
  suspicions_.push_back(std::move(suspicion));
  settle();
}

// Once that snapshot or a later one is acknowledged, any gap that matters has shown. The one before
// is not enough, since a tick can be acknowledged twice. If the ticks stick, so many
// more acknowledgements show as much.
void SenderWatch::settle() {
  constexpr std::uint64_t kNeverOvertakenBy = 32;
  while (!suspicions_.empty()) {
    const Suspicion& oldest = suspicions_.front();
    if (!reaches(newest_acknowledged_, oldest.tick) &&
        acknowledgements_ - oldest.acknowledgements_before < kNeverOvertakenBy)
      return;
    if (!acknowledgement_missed_since(oldest.since))
      blame(oldest.rule, oldest.packet, oldest.what, oldest.cause, oldest.may_be_a_repeat);
    suspicions_.pop_front();
  }
}

void SenderWatch::check_removals(std::uint64_t packet, Tick tick, const std::vector<Entity>& listed,
                                 const std::vector<Entity>& gone) {
  const Tick since = previous_tick_.value_or(tick - kRememberedTicks) + 1;
  previous_tick_ = tick;
  if (listed.size() > kRemovalsSureToFit) {
    owed_.clear();
    return;
  }
  std::erase_if(owed_, [&](const OwedRemoval& owed) {
    // In a snapshot that was missed, its number may have come back into use.
    if (reaches(newest_acknowledged_, owed.listed) || missed_since(owed.listed)) return true;
    if (std::ranges::find(listed, owed.entity) != listed.end()) return false;
    suspect({"SND-6", packet,
             fmt::format("tick {} no longer removes entity {}, though no snapshot that did had "
                         "been acknowledged",
                         tick, owed.entity),
             owed.since, tick});
    return true;
  });
  for (const Entity entity : gone) owed_.push_back({entity, since, tick});
}

void SenderWatch::note_new_entity(Entity entity) {
  std::erase_if(owed_, [&](const OwedRemoval& owed) { return owed.entity == entity; });
}

}  // namespace posewire::suite
