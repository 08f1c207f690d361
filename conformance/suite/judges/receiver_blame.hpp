// The reference says what a receiver must answer. This works out which rules each snapshot leans
// on, so that a wrong step is blamed on the one that was broken.
#pragma once

#include <functional>
#include <map>

#include "cases/arrival_log.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

// A rule that a snapshot leans on, and how.
struct Clause {
  Rule rule;
  std::string remark;
  // The rule that a receiver of mixed snapshots is blamed under, if it is not the usual one.
  std::optional<Rule> if_mixed;
};

// The rule of spec/mixed.md that restates or takes over the clause's.
Rule mixed_rule(const Clause& clause);

class ReceiverBlame {
 public:
  // Whether a record with these lanes is the one that the codec holds.
  using IsHeld = std::function<bool(const Values&)>;

  explicit ReceiverBlame(TypeLanes types) : types_(std::move(types)) {}
  const TypeLanes& types() const { return types_; }

  // Follows the next snapshot. Remarks are written only if they are `wanted`.
  void next(const Bytes& bytes, StepOutcome outcome, bool remarks_wanted);
  const std::map<Rule, Clause>& clauses() const { return clauses_; }
  bool carries(RecordKey key) const { return carried_.contains(key); }
  bool carries_any() const { return !carried_.empty(); }

  // These are for the snapshot in hand.
  const MixedSnapshot& snapshot() const { return snapshot_; }
  // The last entry for that record, or null; and the baseline that it was applied to, or null.
  const MixedEntry* entry_for(RecordKey key) const {
    return carries(key) ? carried_.at(key) : nullptr;
  }
  const Values* baseline_for(RecordKey key) const {
    return baselines_.contains(key) ? &baselines_.at(key) : nullptr;
  }
  const Values& record_for(RecordKey key) { return log_.track_of(key).all.back().values; }
  // Whether the codec can only have misread that entry, and not met the wrong baseline.
  bool is_plain(RecordKey key);
  // What the records of a snapshot that was refused would have been.
  std::vector<std::pair<RecordKey, Values>> rebuilt_from(const MixedSnapshot& refused);
  Clause of_outcome(StepOutcome expected, StepOutcome got) const;
  Clause of_missing_record(RecordKey key) const;
  Clause of_extra_record(RecordKey key) const;
  Clause of_wrong_record(RecordKey key, const IsHeld& is_held);

 private:
  void note(Rule rule, const std::function<std::string()>& remark,
            std::optional<Rule> if_mixed = std::nullopt);
  void note_tick(Tick tick);
  bool note_entry(const MixedEntry& entry);
  void note_baseline(const MixedEntry& entry, Tick wanted);
  std::optional<Clause> other_baseline(const MixedEntry& entry, const IsHeld& is_held);
  // The first of these that the snapshot leans on; or else RCV-1, which is about reading it at all.
  Clause first_of(std::initializer_list<Rule> rules) const;
  bool removes(Entity entity) const;

  TypeLanes types_;
  ArrivalLog log_;
  std::optional<Tick> last_applied_;
  bool was_ever_stale_ = false;

  bool remarks_wanted_ = false;
  MixedSnapshot snapshot_;
  std::map<Rule, Clause> clauses_;
  std::map<RecordKey, const MixedEntry*> carried_;  // the last entry of each
  std::map<RecordKey, Values> baselines_;
};

}  // namespace posewire::suite
