#include "trace/follower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/reference_codec.hpp"
#include "trace/jumps.hpp"

namespace posewire::suite {

Follower::Follower(const GameTypes& types, SnapshotParser& parser, TracedConnection& connection,
                   const TraceOptions& options)
    : types_(types),
      parser_(parser),
      connection_(connection),
      options_(options),
      watch_(connection.faults),
      spending_(connection, options) {
  for (const Lanes& lanes : parser.types()) record_bits_.push_back(values_bits(lanes));
}

void Follower::resume(Follower& earlier) {
  entities_ = std::move(earlier.entities_);
  tracks_ = earlier.tracks_;
  last_applied_ = earlier.last_applied_;
  for (auto& [entity, tracks] : entities_) {
    for (auto& [index, track] : tracks)
      track.account = spending_.open({entity, index}, parser_.types()[index]);
  }
}

void Follower::note_acknowledgement(Tick tick, bool after_gap) {
  ++connection_.counts.acknowledgements;
  watch_.note_acknowledgement(tick, after_gap);
}

FollowedSnapshot Follower::receive(std::uint64_t packet, double seconds, ByteSpan bytes) {
  SnapshotCounts& counts = connection_.counts;
  counts.bytes += bytes.size();
  if (bytes.size() + kSnapshotPrefixBytes > kMaxFragmentBytes) ++counts.fragmented;
  connection_.largest_snapshot = std::max(connection_.largest_snapshot, bytes.size());

  packet_ = packet;
  FollowedSnapshot followed{packet, bytes};
  if (bytes.size() >= 4) followed.tick = static_cast<Tick>(little_endian(bytes, 0, 4));
  if (followed.tick && last_applied_ && !is_after(*followed.tick, *last_applied_)) {
    ++counts.stale;
    followed.outcome = FollowedSnapshot::Outcome::stale;
    if (watch_.repeats_a_tick(*followed.tick, bytes)) note_repeated_tick(*followed.tick, bytes);
    return followed;
  }

  ParsedSnapshot& snapshot = parser_.parse(bytes);
  tick_ = snapshot.tick;
  followed.leaps = last_applied_ && tick_ - *last_applied_ > kRememberedTicks;
  if (followed.leaps) note_unknown_past();
  std::optional<Refusal> refusal;
  if (snapshot.ending == SnapshotEnd::fault) {
    const Error fault = fault_in(bytes, parser_.types());
    refusal = Refusal{.rule = Rule::find(fault.rule), .reason = describe(fault)};
    watch_.blame("SND-1", packet, "it does not parse: " + refusal->reason);
    note_misread();
    note_gap();
  } else {
    watch_.note_snapshot(tick_, bytes, gap_);
    if (std::exchange(gap_, false)) watch_.note_missed_up_to(tick_ - 1);
    if (std::exchange(unknown_past_, false)) watch_.note_acknowledgements_missed_up_to(tick_ - 1);
    refusal = apply(snapshot, bytes);
    if (!is_overtaken()) refused_ahead_ = refusal ? std::optional(tick_) : std::nullopt;
  }
  if (refusal) {
    ++counts.refused;
    followed.outcome = FollowedSnapshot::Outcome::refused;
    followed.refusal = {packet, followed.tick, refusal->rule, refusal->reason};
    if (connection_.refusals.size() < kMaxListedRefusals)
      connection_.refusals.push_back(followed.refusal);
    return followed;
  }
  last_applied_ = tick_;
  account(snapshot, bytes.size(), seconds);
  followed.parsed = &snapshot;
  return followed;
}

// As in the engine, what comes before a missing baseline takes effect (RCV-12).
std::optional<Refusal> Follower::apply(ParsedSnapshot& snapshot, ByteSpan bytes) {
  connection_.tested.set(Rule("SND-1").index());
  check_form(snapshot, bytes.size());
  const std::vector<Entity> gone = remove(snapshot.removals);
  if (!gone.empty()) connection_.tested.set(Rule("SND-6").index());
  removals_ = snapshot.removals;
  served_.clear();
  suspected_ = false;
  // Only that tick's snapshot can have carried such a baseline.
  sender_knew_last_tick_ = last_applied_ == tick_ - 1 && watch_.acknowledged(tick_ - 1) &&
                           std::ranges::any_of(snapshot.entries, [&](const ParsedEntry& entry) {
                             return entry.is_delta() && entry.baseline() == tick_ - 1;
                           });
  if (sender_knew_last_tick_) connection_.tested.set(Rule("SND-5").index());
  for (ParsedEntry& entry : snapshot.entries) {
    Track* const track = track_for(entry);
    if (track == nullptr) {
      note_gap();
      return Refusal{.reason = fmt::format("a trace holds at most {} records for a connection",
                                           kMaxListedRecords)};
    }
    const std::span<ParsedLane> lanes = snapshot.lanes_of(entry);
    entry.rebuilt = true;
    doubted_ = may_rest_on_a_repeat_ = false;
    if (entry.is_delta()) {
      if (std::optional<Refusal> refusal = resolve_delta(*track, entry, lanes)) return refusal;
    }
    if (snapshot.ending == SnapshotEnd::with_data_left && connection_.registry_in_doubt)
      entry.rebuilt = false;
    if (entry.rebuilt && !doubted_) check_record(*track, entry, lanes);
    remember(*track, entry, lanes);
    served_.push_back(track);
  }
  watch_.check_removals(packet_, tick_, snapshot.removals, gone);
  for (const Entity entity : gone) {
    if (entities_.contains(entity)) watch_.note_new_entity(entity);
  }
  if (snapshot.ending == SnapshotEnd::unknown_type) {
    watch_.note_missed_up_to(tick_);
  } else {
    watch_.note_read(tick_);
  }
  return std::nullopt;
}

std::vector<Entity> Follower::remove(const std::vector<Entity>& removals) {
  std::vector<Entity> gone;
  for (const Entity entity : removals) {
    const auto found = entities_.find(entity);
    if (found == entities_.end()) continue;
    if (removed_again_.size() == kMaxListedRecords) removed_again_.clear();
    for (const auto& [index, track] : found->second) {
      spending_.note_wait(track.account);
      if (track.came_with_its_removal) removed_again_[entity] = tick_;
    }
    tracks_ -= found->second.size();
    entities_.erase(found);
    if (options_.concerns(entity)) gone.push_back(entity);
  }
  return gone;
}

Follower::Track* Follower::track_for(const ParsedEntry& entry) {
  if (const auto entity = entities_.find(entry.entity); entity != entities_.end()) {
    const auto track = entity->second.find(entry.wire_index);
    if (track != entity->second.end()) return &track->second;
  }
  if (tracks_ == kMaxListedRecords) return nullptr;
  ++tracks_;
  watch_.note_new_entity(entry.entity);
  Track& track = entities_[entry.entity][entry.wire_index];
  track.came_with_its_removal = std::ranges::count(removals_, entry.entity) > 0;
  track.account =
      spending_.open({entry.entity, entry.wire_index}, parser_.types()[entry.wire_index]);
  return &track;
}

std::optional<Refusal> Follower::resolve_delta(Track& track, ParsedEntry& entry,
                                               std::span<ParsedLane> lanes) {
  connection_.tested.set(Rule("SND-3").index());
  if (entry.body_bits >= record_bits_[entry.wire_index]) {
    blame(entry, "SND-4",
          fmt::format("the delta for {} has {} bits, and the record {}", subject(entry),
                      entry.body_bits, record_bits_[entry.wire_index]));
  }
  const Tick wanted = entry.baseline();
  std::optional<std::uint64_t> baseline;
  bool acknowledged = false;
  for (std::uint64_t n = track.oldest(); n < track.arrived; ++n) {
    if (track.at(n).captured != wanted) continue;
    // RCV-8 takes the oldest. A later copy stands in for one that could not be rebuilt.
    if (!baseline || !track.at(*baseline).known) baseline = n;
    acknowledged = acknowledged || watch_.acknowledged(track.at(n).sent);
  }
  may_rest_on_a_repeat_ = watch_.may_have_been_repeated(wanted) ||
                          (baseline && track.at(*baseline).may_rest_on_a_repeat);
  if (!baseline) {
    if (std::optional<Refusal> refusal = lacks_baseline(track, entry)) return refusal;
  }
  // An earlier copy that was acknowledged may have left the history.
  const bool may_have_left =
      baseline && track.oldest() > 0 && is_after(track.at(track.oldest()).sent, wanted);
  if (!acknowledged && !may_have_left && !is_overtaken() && options_.concerns(entry.entity) &&
      !std::exchange(suspected_, true)) {
    watch_.suspect({"SND-3", packet_,
                    fmt::format("the delta for {} has the baseline of tick {}, which no "
                                "acknowledged snapshot had carried",
                                subject(entry), wanted),
                    wanted, tick_,
                    watch_.was_repeated(wanted) ? std::optional(Rule("NET-13")) : std::nullopt,
                    watch_.may_have_been_repeated(wanted)});
  }
  entry.rebuilt = baseline && track.at(*baseline).known;
  if (baseline) track.last_baseline = wanted;
  doubted_ = baseline && track.at(*baseline).doubted;
  if (baseline && entry.rebuilt) rebuild(entry, track.values_at(*baseline, lanes.size()), lanes);
  return std::nullopt;
}

void Follower::remember(Track& track, const ParsedEntry& entry, std::span<const ParsedLane> lanes) {
  const std::optional<Table>& table = types_.by_index[entry.wire_index].table;
  if (table && entry.rebuilt && track.arrived > 0 && track.at(track.arrived - 1).known &&
      options_.concerns(entry.entity)) {
    const auto ticks =
        static_cast<std::int32_t>(entry.captured - track.at(track.arrived - 1).captured);
    note_jump(connection_.jumps, {entry.entity, entry.wire_index, 0, 0, packet_, ticks}, *table,
              track.values_at(track.arrived - 1, lanes.size()), lanes);
  }
  const std::size_t place = track.arrived++ % kHistoryLength;
  track.arrivals[place] = {entry.captured, tick_, entry.rebuilt, doubted_,
                           may_rest_on_a_repeat_ && entry.is_delta()};
  if (track.arrived <= kHistoryLength) track.values.resize(track.arrived * lanes.size());
  std::ranges::transform(lanes, &track.values[place * lanes.size()], &ParsedLane::value);
}

void Follower::account(ParsedSnapshot& snapshot, std::size_t bytes, double seconds) {
  SnapshotCounts& counts = connection_.counts;
  ++counts.applied;
  for (const Entity entity : snapshot.removals)
    counts.removals += options_.concerns(entity) ? 1 : 0;
  if (snapshot.ending == SnapshotEnd::unknown_type) {
    ++counts.partly_read;
    ++connection_.stops_by_unknown_type[snapshot.unknown_type];
  }
  // What was not read may have served anyone.
  if (spending_.start_snapshot(snapshot.ending == SnapshotEnd::unknown_type ? 1 : bytes, seconds)) {
    for (const auto& [entity, tracks] : entities_) {
      for (const auto& [index, track] : tracks) spending_.note_wait(track.account);
    }
    spending_.end_run();
  }
  for (std::size_t i = 0; i < served_.size(); ++i) {
    const ParsedEntry& entry = snapshot.entries[i];
    if (!entry.rebuilt && options_.concerns(entry.entity)) ++counts.not_rebuilt;
    const Track& next = *served_[std::min(i + 1, served_.size() - 1)];
    spending_.charge(served_[i]->account, next.account, served_.back()->account, entry,
                     snapshot.lanes_of(entry));
  }
}

std::vector<Follower::Remembered> Follower::remembered() const {
  std::vector<Remembered> all;
  for (const auto& [entity, tracks] : entities_) {
    for (const auto& [index, track] : tracks) {
      for (std::uint64_t n = track.oldest(); n < track.arrived; ++n) {
        if (!track.at(n).known) continue;
        const std::span<const Word> values = track.values_at(n, parser_.types()[index].size());
        all.push_back({{entity, index},
                       track.at(n).captured,
                       track.at(n).sent,
                       {values.begin(), values.end()}});
      }
    }
  }
  return all;
}

void Follower::finish() {
  for (const auto& [entity, tracks] : entities_) {
    for (const auto& [index, track] : tracks) {
      spending_.note_wait(track.account);
      if (!connection_.lanes_are_trusted() || track.arrived == 0 || !options_.concerns(entity))
        continue;
      if (!track.at(track.arrived - 1).known) continue;
      const std::span<const Word> values =
          track.values_at(track.arrived - 1, parser_.types()[index].size());
      connection_.state[{entity, index}].assign(values.begin(), values.end());
    }
  }
  connection_.unsettled = watch_.unsettled();
  withdraw_blame_on_deltas();
  spending_.list_the_starving(types_);
  if (!connection_.lanes_are_trusted()) connection_.jumps.clear();
  if (connection_.registry_in_doubt) {
    connection_.faults.clear();
    connection_.starving.clear();
  }
}

}  // namespace posewire::suite
