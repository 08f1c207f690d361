#include "judges/receiver_blame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "protocol/layout.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

std::string wants(const MixedEntry& entry, Tick wanted, std::string_view more = {}) {
  return fmt::format("entity {} wants the baseline of tick {}{}", entry.entity, wanted, more);
}

}  // namespace

Rule mixed_rule(const Clause& clause) {
  struct Restated {
    Rule for_poses;
    Rule for_types;
  };
  constexpr auto kRestated = std::to_array<Restated>(
      {{"RCV-1", "MIX-1"}, {"RCV-4", "MIX-4"}, {"RCV-5", "MIX-2"}, {"RCV-7", "MIX-3"}});
  if (clause.if_mixed) return *clause.if_mixed;
  for (const auto& [for_poses, for_types] : kRestated) {
    if (for_poses == clause.rule) return for_types;
  }
  return "MIX-7";
}

void ReceiverBlame::note(Rule rule, const std::function<std::string()>& remark,
                         std::optional<Rule> if_mixed) {
  clauses_.insert_or_assign(rule, Clause{rule, remarks_wanted_ ? remark() : "", if_mixed});
}

void ReceiverBlame::next(const Bytes& bytes, StepOutcome outcome, bool remarks_wanted) {
  remarks_wanted_ = remarks_wanted;
  clauses_.clear();
  carried_.clear();
  baselines_.clear();
  snapshot_ = {bits_at(bytes, 0, kTickBits)};
  note("RCV-2", [] { return "no snapshot has been applied yet"; });
  if (last_applied_ && bytes.size() >= 4) note_tick(snapshot_.tick);
  was_ever_stale_ = was_ever_stale_ || outcome == StepOutcome::stale;
  if (outcome == StepOutcome::stale) return;
  if (outcome == StepOutcome::applied) last_applied_ = snapshot_.tick;

  BitReader reader(bytes);
  Result<MixedSnapshot> snapshot = read_mixed_snapshot(reader, types_);
  if (!snapshot) {
    const Error& error = snapshot.error();
    const Rule rule = Rule::find(error.rule).value();
    const auto remark = [&] { return describe(error); };
    if (rule == Rule("MIX-5")) return note("RCV-10", remark, rule);
    return note(rule == Rule("BIT-7") || rule == Rule("RCV-10") ? rule : Rule("RCV-9"), remark);
  }
  snapshot_ = *std::move(snapshot);
  if (has_trailing_data(bytes, reader.bits_read()))
    note("BIT-3", [] { return "data follows its last field"; });
  BitWriter shortest;
  write_mixed_snapshot(shortest, types_, snapshot_);
  if (shortest.bits_written() != reader.bits_read())
    note("BIT-6", [] { return "a varint is longer than it need be"; });
  for (const Entity entity : snapshot_.removals) {
    note("RCV-4", [&] { return fmt::format("it removes entity {}", entity); });
    log_.remove(entity);
  }
  for (const MixedEntry& entry : snapshot_.entries) {
    if (!note_entry(entry)) break;
  }
}

void ReceiverBlame::note_tick(Tick tick) {
  const Tick last = last_applied_.value();
  const auto remark = [&] { return fmt::format("the last tick applied was {}", last); };
  const bool far = std::min(tick - last, last - tick) > 0x7FFF;
  if (far || is_after(tick, last) != (tick > last)) note("RCV-3", remark);
  note("RCV-2", remark);
}

// False if its baseline is missing.
bool ReceiverBlame::note_entry(const MixedEntry& entry) {
  const Tick captured = capture_tick(snapshot_.tick, entry);
  const std::span<const Arrival> history = log_.track_of(key_of(entry)).history();
  if (entry.entity == 0) note("RCV-5", [] { return "it has a record for entity 0"; });
  if (!history.empty() && !is_after(captured, history.back().captured)) {
    note("RCV-5", [&] {
      return fmt::format("entity {} gets a record that is no newer than its last", entry.entity);
    });
  }
  baselines_.erase(key_of(entry));
  if (const auto* delta = std::get_if<BaselineChanges>(&entry.body))
    note_baseline(entry, captured - delta->distance);
  carried_[key_of(entry)] = &entry;
  return log_.add(types_[entry.wire_index], snapshot_.tick, entry) != nullptr;
}

void ReceiverBlame::note_baseline(const MixedEntry& entry, Tick wanted) {
  const Track& track = log_.track_of(key_of(entry));
  std::vector<std::size_t> depths;  // 1 is the newest record
  for (std::size_t depth = 1; depth <= std::min(track.all.size(), 2 * kHistoryLength); ++depth) {
    if (track.all[track.all.size() - depth].captured == wanted) depths.push_back(depth);
  }
  const auto records_back = [&] {
    return wants(entry, wanted, fmt::format(", {} records back", depths[0]));
  };
  const Arrival* baseline = track.baseline(wanted);
  if (baseline == nullptr) {
    clauses_.clear();
    note("RCV-11", [&] { return wants(entry, wanted, ", which is not in its history"); });
    for (const auto& [index, other] : log_.tracks_of(entry.entity)) {
      if (other.baseline(wanted) == nullptr) continue;
      note(
          "RCV-11", [&] { return wants(entry, wanted, ", which only another type has"); },
          Rule("MIX-3"));
    }
    if (depths.empty()) return;
    if (depths[0] <= track.all.size() - track.removed) return note("RCV-7", records_back);
    return note("RCV-4", [&] { return wants(entry, wanted, ", from before it was removed"); });
  }
  baselines_[key_of(entry)] = baseline->values;
  note("RCV-6", [&] { return wants(entry, wanted); });
  if (depths.size() > 1 && depths[1] <= track.history().size())
    note("RCV-8", [&] { return wants(entry, wanted, ", which arrived more than once"); });
  if (depths[0] > kHistoryLength / 2 || depths.back() > kHistoryLength) {
    note("RCV-7", records_back);
  } else if (const std::size_t back = log_.arrivals_of(entry.entity) - baseline->number;
             back > kHistoryLength) {
    note("RCV-7", [&] {
      return wants(entry, wanted, fmt::format(", {} back among its records of all types", back));
    });
  }
}

bool ReceiverBlame::removes(Entity entity) const {
  return std::count(snapshot_.removals.begin(), snapshot_.removals.end(), entity) > 0;
}

Clause ReceiverBlame::first_of(std::initializer_list<Rule> rules) const {
  for (const Rule rule : rules) {
    if (const auto found = clauses_.find(rule); found != clauses_.end()) return found->second;
  }
  return {"RCV-1"};
}

Clause ReceiverBlame::of_outcome(StepOutcome expected, StepOutcome got) const {
  if (expected == StepOutcome::stale || got == StepOutcome::stale)
    return first_of({"RCV-3", "RCV-2", "RCV-9"});
  if (expected == StepOutcome::refused)
    return first_of({"BIT-7", "RCV-10", "RCV-9", "RCV-7", "RCV-4", "RCV-11"});
  return first_of({"BIT-6", "BIT-3", "RCV-7", "RCV-8", "RCV-6", "RCV-4", "RCV-5"});
}

Clause ReceiverBlame::of_missing_record(RecordKey key) const {
  if (removes(key.first))
    return {"RCV-1", "it removes that entity, and then has a record for it", Rule("MIX-4")};
  return {"RCV-5", carries(key) ? "it carries that record" : "nothing has removed that record"};
}

Clause ReceiverBlame::of_extra_record(RecordKey key) const {
  if (removes(key.first)) return {"RCV-4", "it removes that entity"};
  return {"RCV-1", "it carries no such record"};
}

// If the codec's record is this delta applied to some other record, that says which rule it missed.
std::optional<Clause> ReceiverBlame::other_baseline(const MixedEntry& entry,
                                                    const IsHeld& is_held) {
  const auto& delta = std::get<BaselineChanges>(entry.body);
  const Lanes& lanes = types_[entry.wire_index];
  const Tick wanted = capture_tick(snapshot_.tick, entry) - delta.distance;
  for (const auto& [index, track] : log_.tracks_of(entry.entity)) {
    for (std::size_t n = track.all.size(); types_[index] == lanes && n-- > 0;) {
      const Arrival& taken = track.all[n];
      if (!is_held(apply_changes(lanes, taken.values, delta.changes))) continue;
      const auto clause = [&](Rule rule, std::string_view which) {
        return Clause{rule,
                      wants(entry, wanted, fmt::format(", and the result is that of {}", which))};
      };
      if (index != entry.wire_index) return clause("RCV-7", "another type's record");
      if (taken.captured != wanted) return clause("RCV-6", fmt::format("tick {}", taken.captured));
      if (n < track.removed) return clause("RCV-4", "a record from before its removal");
      const bool has_left = n + 1 + kHistoryLength < track.all.size();
      return has_left ? clause("RCV-7", "a copy that has left the history")
                      : clause("RCV-8", "a later copy");
    }
  }
  return std::nullopt;
}

bool ReceiverBlame::is_plain(RecordKey key) {
  return carries(key) &&
         (baseline_for(key) == nullptr || (log_.track_of(key).all.size() == 2 && !was_ever_stale_));
}

// Some receivers apply each entry as they read it, and some go on past one that they cannot.
std::vector<std::pair<RecordKey, Values>> ReceiverBlame::rebuilt_from(
    const MixedSnapshot& refused) {
  std::vector<std::pair<RecordKey, Values>> records;
  for (const MixedEntry& entry : refused.entries) {
    const Lanes& lanes = types_[entry.wire_index];
    if (const auto* delta = std::get_if<BaselineChanges>(&entry.body)) {
      for (const Arrival& each : log_.track_of(key_of(entry)).all) {
        if (each.captured == capture_tick(refused.tick, entry) - delta->distance)
          records.emplace_back(key_of(entry), apply_changes(lanes, each.values, delta->changes));
      }
    } else {
      records.emplace_back(key_of(entry), std::get<Values>(entry.body));
    }
    log_.add(lanes, refused.tick, entry);
  }
  return records;
}

Clause ReceiverBlame::of_wrong_record(RecordKey key, const IsHeld& is_held) {
  if (!carries(key)) return {"RCV-5", "it has no entry for that record"};
  const MixedEntry& entry = *carried_.at(key);
  const Track& track = log_.track_of(key);
  const bool is_delta = std::holds_alternative<BaselineChanges>(entry.body);
  if (const auto clause = is_delta ? other_baseline(entry, is_held) : std::nullopt) return *clause;
  for (const Arrival& earlier : std::span(track.all).subspan(track.removed)) {
    if (is_held(earlier.values)) return {"RCV-5", "the codec shows a record that came before it"};
  }
  if (is_plain(key)) return {"RCV-1"};
  return first_of({"RCV-8", "RCV-7", "RCV-6"});
}

}  // namespace posewire::suite
