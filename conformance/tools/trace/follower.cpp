#include "trace/follower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

// The rule that an encoder breaks by writing this for these two values.
std::optional<Rule> encoder_rule(const GameType& type, Lane lane, const ParsedLane& sent,
                                 Word old_value, Word new_value) {
  const std::optional<Change> right = make_change(lane, old_value, new_value);
  if (!right) return type.table ? Rule("DEL-1") : Rule("LAN-1");
  if (*right == Change{sent.value, sent.size}) return std::nullopt;
  const bool went_up = sent.value % 2 == 0;
  const bool wrapped = sent.size != Change::kWhole && went_up != (new_value > old_value);
  return wrapped ? Rule("LAN-4") : Rule("LAN-5");
}

}  // namespace

Follower::Follower(const GameTypes& types, SnapshotParser& parser, TracedConnection& connection,
                   std::optional<std::size_t> budget)
    : types_(types),
      parser_(parser),
      connection_(connection),
      budget_(budget),
      watch_(connection.faults),
      spending_(connection, budget) {
  for (const Lanes& lanes : parser.types()) record_bits_.push_back(values_bits(lanes));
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

  FollowedSnapshot followed{packet, bytes};
  if (bytes.size() >= 4) followed.tick = static_cast<Tick>(little_endian(bytes, 0, 4));
  if (followed.tick && last_applied_ && !is_after(*followed.tick, *last_applied_)) {
    ++counts.stale;
    followed.outcome = FollowedSnapshot::Outcome::stale;
    return followed;
  }

  ParsedSnapshot& snapshot = parser_.parse(bytes);
  packet_ = packet;
  tick_ = snapshot.tick;
  std::optional<Refusal> refusal;
  if (snapshot.ending == SnapshotEnd::fault) {
    const Error fault = fault_in(bytes, parser_.types());
    refusal = Refusal{.rule = Rule::find(fault.rule), .reason = describe(fault)};
    watch_.blame("SND-1", packet, "it does not parse: " + refusal->reason);
    note_misread();
    note_gap();
  } else {
    if (std::exchange(gap_, false)) watch_.note_missed_up_to(tick_ - 1);
    refusal = apply(snapshot, bytes.size());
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

// The handshake vouches for names, and so only for the lanes of the engine's types.
void Follower::note_misread() {
  ++connection_.counts.misread;
  connection_.registry_in_doubt = !connection_.content_hash || connection_.hash_disagrees ||
                                  std::ranges::any_of(types_.by_index, [](const GameType& type) {
                                    return !type.built_in && !type.lanes.empty();
                                  });
}

void Follower::check_form(const ParsedSnapshot& snapshot, std::size_t bytes) {
  if (snapshot.ending == SnapshotEnd::with_data_left) {
    watch_.blame("SND-1", packet_, "what follows its last field is not just zero padding");
    note_misread();
  }
  if (budget_ && bytes > *budget_ + 1) {
    watch_.blame("SND-1", packet_,
                 fmt::format("it has {} bytes, and the budget is {}", bytes, *budget_));
  }
  if (snapshot.has_long_varint)
    watch_.blame("BIT-5", packet_, "a varint is longer than it need be");
}

// As in the engine, what comes before a missing baseline takes effect (RCV-12).
std::optional<Refusal> Follower::apply(ParsedSnapshot& snapshot, std::size_t bytes) {
  check_form(snapshot, bytes);
  const std::vector<Entity> gone = remove(snapshot.removals);
  served_.clear();
  suspected_ = false;
  // Only that tick's snapshot can have carried such a baseline.
  sender_knew_last_tick_ = last_applied_ == tick_ - 1 && watch_.acknowledged(tick_ - 1) &&
                           std::ranges::any_of(snapshot.entries, [&](const ParsedEntry& entry) {
                             return entry.is_delta() && entry.baseline() == tick_ - 1;
                           });
  for (ParsedEntry& entry : snapshot.entries) {
    Track* const track = track_for(entry);
    if (track == nullptr) {
      note_gap();
      return Refusal{.reason = fmt::format("a trace holds at most {} records for a connection",
                                           kMaxListedRecords)};
    }
    const std::span<ParsedLane> lanes = snapshot.lanes_of(entry);
    entry.rebuilt = true;
    if (entry.is_delta()) {
      if (std::optional<Refusal> refusal = resolve_delta(*track, entry, lanes)) return refusal;
    }
    if (snapshot.ending == SnapshotEnd::with_data_left && connection_.registry_in_doubt)
      entry.rebuilt = false;
    if (entry.rebuilt) check_record(*track, entry, lanes);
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
    for (const auto& [index, track] : found->second) spending_.note_wait(track.account);
    tracks_ -= found->second.size();
    entities_.erase(found);
    gone.push_back(entity);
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
  track.account =
      spending_.open({entry.entity, entry.wire_index}, parser_.types()[entry.wire_index]);
  return &track;
}

std::string Follower::subject(const ParsedEntry& entry) const {
  return fmt::format("the {} of entity {}", types_.by_index[entry.wire_index].name, entry.entity);
}

std::optional<Refusal> Follower::resolve_delta(Track& track, ParsedEntry& entry,
                                               std::span<ParsedLane> lanes) {
  if (entry.body_bits >= record_bits_[entry.wire_index]) {
    watch_.blame("SND-4", packet_,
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
  if (!baseline) {
    if (std::optional<Refusal> refusal = lacks_baseline(track, entry)) return refusal;
  }
  // An earlier copy that was acknowledged may have left the history.
  const bool may_have_left =
      baseline && track.oldest() > 0 && is_after(track.at(track.oldest()).sent, wanted);
  if (!acknowledged && !may_have_left && !std::exchange(suspected_, true)) {
    watch_.suspect({"SND-3", packet_,
                    fmt::format("the delta for {} has the baseline of tick {}, which no "
                                "acknowledged snapshot had carried",
                                subject(entry), wanted),
                    wanted, tick_});
  }
  entry.rebuilt = baseline && track.at(*baseline).known;
  if (baseline) track.last_baseline = wanted;
  if (baseline && entry.rebuilt) rebuild(entry, track.values_at(*baseline, lanes.size()), lanes);
  return std::nullopt;
}

// Nothing if the client may have had the baseline.
std::optional<Refusal> Follower::lacks_baseline(const Track& track, const ParsedEntry& entry) {
  const Tick wanted = entry.baseline();
  const bool pushed_out =
      track.last_baseline == wanted && track.at(track.arrived - 1).captured == entry.captured;
  if (!pushed_out && watch_.client_may_know_more_since(wanted)) return std::nullopt;

  const std::string reason = fmt::format(
      "the delta for {} wants the baseline of tick {}, which {}", subject(entry), wanted,
      pushed_out ? "its own resent copies have pushed out of the history"
                 : "is not in the history");
  // The engine's sender does the first. A client that lost some copies still has the baseline.
  watch_.blame("SND-3", packet_, reason, !pushed_out);
  if (pushed_out) note_gap();
  return Refusal{.rule = Rule("RCV-11"), .reason = reason};
}

void Follower::rebuild(const ParsedEntry& entry, std::span<const Word> baseline,
                       std::span<ParsedLane> lanes) {
  const GameType& type = types_.by_index[entry.wire_index];
  const std::span<const Lane> kinds = type.lanes;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    ParsedLane& lane = lanes[i];
    // Flags cannot be predicted, so the usual plain lane takes no branch on its own.
    const Word sent = lane.sent ? 1 : 0;
    const Word difference = (lane.value ^ baseline[i]) * sent;
    if (kinds[i].offset ? !lane.sent : difference >= sent) {
      lane.value = baseline[i] ^ difference;
      continue;
    }
    const Word value = apply_change(kinds[i], baseline[i], Change{lane.value, lane.size});
    if (const std::optional<Rule> rule = encoder_rule(type, kinds[i], lane, baseline[i], value)) {
      watch_.blame(
          *rule, packet_,
          fmt::format("in the delta for {}, {} goes from {} to {} in {} bits, as no "
                      "encoder writes it",
                      subject(entry), type.name_of_lane(i), baseline[i], value, lane.bits));
    }
    lane.value = value;
  }
}

void Follower::check_record(const Track& track, const ParsedEntry& entry,
                            std::span<const ParsedLane> lanes) {
  const bool may_be_a_copy = entry.captured != tick_;
  const bool could_be_a_delta = sender_knew_last_tick_ && !entry.is_delta() && !may_be_a_copy;
  if (!may_be_a_copy && !could_be_a_delta) return;

  bool is_a_copy = false;
  for (std::uint64_t n = track.oldest(); n < track.arrived; ++n) {
    const Arrival& earlier = track.at(n);
    is_a_copy = is_a_copy || earlier.captured == entry.captured;
    if (!earlier.known) continue;
    const std::span<const Word> values = track.values_at(n, lanes.size());
    if (earlier.captured == entry.captured &&
        !std::ranges::equal(values, lanes, {}, {}, &ParsedLane::value)) {
      watch_.blame(
          "SND-2", packet_,
          fmt::format("{} differs from the one in tick {}, though both were captured at {}",
                      subject(entry), earlier.sent, entry.captured));
      return;
    }
    if (!could_be_a_delta || earlier.captured != tick_ - 1 || earlier.sent != tick_ - 1) continue;
    const Lanes& kinds = parser_.types()[entry.wire_index];
    Word bits = 0;
    for (std::size_t i = 0; i < lanes.size(); ++i)
      bits += change_bits(kinds[i], make_change(kinds[i], values[i], lanes[i].value));
    if (bits >= entry.body_bits) continue;
    watch_.blame("SND-5", packet_,
                 fmt::format("{} goes whole, in {} bits, where a delta from tick {} has {}",
                             subject(entry), entry.body_bits, tick_ - 1, bits));
    return;
  }
  // An entity's first record may be old because it has only now come into view.
  if (!is_a_copy && track.arrived > 0 && is_after(tick_, entry.captured) &&
      is_after(entry.captured, track.at(track.arrived - 1).captured) &&
      !watch_.missed_since(entry.captured)) {
    Word& greatest = track.account.entity->greatest_age;
    greatest = std::max(greatest, tick_ - entry.captured);
  }
}

void Follower::remember(Track& track, const ParsedEntry& entry, std::span<const ParsedLane> lanes) {
  const std::size_t place = track.arrived++ % kHistoryLength;
  track.arrivals[place] = {entry.captured, tick_, entry.rebuilt};
  if (track.arrived <= kHistoryLength) track.values.resize(track.arrived * lanes.size());
  std::ranges::transform(lanes, &track.values[place * lanes.size()], &ParsedLane::value);
}

void Follower::account(ParsedSnapshot& snapshot, std::size_t bytes, double seconds) {
  SnapshotCounts& counts = connection_.counts;
  ++counts.applied;
  counts.removals += snapshot.removals.size();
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
    if (!entry.rebuilt) ++counts.not_rebuilt;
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
      if (!connection_.lanes_are_trusted() || track.arrived == 0) continue;
      if (!track.at(track.arrived - 1).known) continue;
      const std::span<const Word> values =
          track.values_at(track.arrived - 1, parser_.types()[index].size());
      connection_.state[{entity, index}].assign(values.begin(), values.end());
    }
  }
  spending_.list_the_starving(types_);
  if (connection_.registry_in_doubt) {
    connection_.faults.clear();
    connection_.starving.clear();
  }
}

}  // namespace posewire::suite
