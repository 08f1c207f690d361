// What a Follower blames on the sender.
#include <fmt/format.h>

#include <algorithm>

#include "trace/follower.hpp"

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

// The server will count these records as delivered, since their tick is acknowledged.
void Follower::note_repeated_tick(Tick tick, ByteSpan bytes) {
  watch_.blame("NET-13", packet_,
               fmt::format("it repeats tick {} with other contents, so the client finds it stale, "
                           "and yet acknowledges that tick",
                           tick));
  for (const ParsedEntry& entry : parser_.parse(bytes).entries) {
    const auto entity = entities_.find(entry.entity);
    if (entity == entities_.end() || !entity->second.contains(entry.wire_index)) continue;
    entity->second[entry.wire_index].doubt(entry.captured);
  }
}

// The handshake vouches for names, and so only for the lanes of the engine's types.
void Follower::note_misread() {
  ++connection_.counts.misread;
  connection_.registry_in_doubt =
      !connection_.hash_agrees || std::ranges::any_of(types_.by_index, [](const GameType& type) {
        return !type.built_in && !type.lanes.empty();
      });
}

void Follower::check_form(const ParsedSnapshot& snapshot, std::size_t bytes) {
  if (snapshot.ending == SnapshotEnd::with_data_left) {
    watch_.blame("SND-1", packet_, "what follows its last field is not just zero padding");
    note_misread();
  }
  if (options_.budget && bytes > *options_.budget + 1) {
    watch_.blame("SND-1", packet_,
                 fmt::format("it has {} bytes, and the budget is {}", bytes, *options_.budget));
  }
  if (snapshot.has_long_varint)
    watch_.blame("BIT-5", packet_, "a varint is longer than it need be");
}

std::string Follower::subject(const ParsedEntry& entry) const {
  return fmt::format("the {} of entity {}", types_.by_index[entry.wire_index].name, entry.entity);
}

void Follower::blame(const ParsedEntry& entry, Rule rule, const std::string& what,
                     std::optional<Rule> cause) {
  if (options_.concerns(entry.entity))
    watch_.blame(rule, packet_, what, cause, may_rest_on_a_repeat_);
}

// Nothing if the client may have had the baseline.
std::optional<Refusal> Follower::lacks_baseline(const Track& track, const ParsedEntry& entry) {
  const Tick wanted = entry.baseline();
  std::optional<Rule> cause;
  std::string_view fate = "is not in the history";
  if (std::ranges::count(removals_, entry.entity) > 0) {
    cause = Rule("NET-14");
    fate = "is gone, since the same snapshot removes that entity";
  } else if (const auto again = removed_again_.find(entry.entity);
             again != removed_again_.end() && is_after(again->second, wanted)) {
    cause = Rule("NET-14");
    fate = "is gone, since the entity was still listed as removed after it had come back";
  } else if (track.last_baseline == wanted &&
             track.at(track.arrived - 1).captured == entry.captured) {
    cause = Rule("NET-15");
    fate = "its own resent copies have pushed out of the history";
    note_gap();
  } else if (watch_.client_may_know_more_since(wanted)) {
    return std::nullopt;
  } else if (watch_.was_repeated(wanted)) {
    cause = Rule("NET-13");
    fate = "is not in the history, since the server repeated that tick";
  }
  const std::string reason = fmt::format("the delta for {} wants the baseline of tick {}, which {}",
                                         subject(entry), wanted, fate);
  if (cause || !is_overtaken()) blame(entry, "SND-3", reason, cause);
  return Refusal{.rule = Rule("RCV-11"), .reason = reason};
}

void Follower::rebuild(const ParsedEntry& entry, std::span<const Word> baseline,
                       std::span<ParsedLane> lanes) {
  const GameType& type = types_.by_index[entry.wire_index];
  const std::span<const Lane> kinds = type.lanes;
  connection_.tested.set((type.table ? Rule("DEL-1") : Rule("LAN-1")).index());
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
    const std::optional<Rule> rule = encoder_rule(type, kinds[i], lane, baseline[i], value);
    if (rule && !doubted_) {
      blame(entry, *rule,
            fmt::format("in the delta for {}, {} goes from {} to {} in {} bits, as no "
                        "encoder writes it",
                        subject(entry), type.name_of_lane(i), baseline[i], value, lane.bits));
    }
    lane.value = value;
  }
}

// A sender that confuses its records may have meant a baseline that the capture lacks.
void Follower::withdraw_blame_on_deltas() {
  const auto confuses_records = [](const SenderFault& fault) {
    return !fault.cause && !fault.may_be_a_repeat &&
           (fault.rule == Rule("SND-2") || fault.rule == Rule("SND-3"));
  };
  if (!watch_.missed_any() || std::ranges::none_of(connection_.faults, confuses_records)) return;
  const std::size_t withdrawn = std::erase_if(connection_.faults, [](const SenderFault& fault) {
    return fault.rule.id().starts_with("DEL") || fault.rule.id().starts_with("LAN");
  });
  connection_.baselines_in_doubt = withdrawn > 0;
}

void Follower::check_record(Track& track, const ParsedEntry& entry,
                            std::span<const ParsedLane> lanes) {
  const bool may_be_a_copy = entry.captured != tick_;
  const bool could_be_a_delta =
      !entry.is_delta() && !may_be_a_copy && watch_.acknowledged(tick_ - 1);
  if (!may_be_a_copy && !could_be_a_delta) return;

  bool is_a_copy = false;
  for (std::uint64_t n = track.oldest(); n < track.arrived; ++n) {
    const Arrival& earlier = track.at(n);
    is_a_copy = is_a_copy || earlier.captured == entry.captured;
    if (!earlier.known || earlier.doubted) continue;
    if (earlier.captured == entry.captured) connection_.tested.set(Rule("SND-2").index());
    if (earlier.captured == entry.captured || earlier.captured == tick_ - 1)
      may_rest_on_a_repeat_ |=
          earlier.may_rest_on_a_repeat || watch_.may_have_been_repeated(earlier.captured);
    const std::span<const Word> values = track.values_at(n, lanes.size());
    if (earlier.captured == entry.captured &&
        !std::ranges::equal(values, lanes, {}, {}, &ParsedLane::value)) {
      blame(entry, "SND-2",
            fmt::format("{} differs from the one in tick {}, though both were captured at {}",
                        subject(entry), earlier.sent, entry.captured));
      doubted_ = true;
      track.doubt(entry.captured);
      return;
    }
    if (!could_be_a_delta || earlier.captured != tick_ - 1 || earlier.sent != tick_ - 1) continue;
    if (n == 0 && track.came_with_its_removal) continue;
    const Lanes& kinds = parser_.types()[entry.wire_index];
    Word bits = 0;
    for (std::size_t i = 0; i < lanes.size(); ++i)
      bits += change_bits(kinds[i], make_change(kinds[i], values[i], lanes[i].value));
    if (bits >= entry.body_bits) continue;
    ++connection_.counts.could_be_deltas;
    if (!sender_knew_last_tick_) return;
    blame(entry, "SND-5",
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

}  // namespace posewire::suite
