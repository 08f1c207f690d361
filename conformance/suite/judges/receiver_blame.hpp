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
};

}  // namespace posewire::suite
