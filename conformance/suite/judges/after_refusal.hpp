// RCV-12 leaves open how much of a refused snapshot takes effect. This keeps track of the records
// that are in doubt for that reason, and of what each may then be.
#pragma once

#include <map>
#include <set>

#include "cases/arrival_log.hpp"

namespace posewire::suite {

class AfterRefusal {
 public:
  bool has_happened() const { return has_happened_; }

  // `readable` is as much of the snapshot as parses, and `records` what its entries would give.
  void note_refused(const MixedSnapshot& readable,
                    const std::vector<std::pair<RecordKey, Values>>& records) {
    has_happened_ = true;
    maybe_removed_.insert(readable.removals.begin(), readable.removals.end());
    in_doubt_.insert(readable.removals.begin(), readable.removals.end());
    for (const MixedEntry& entry : readable.entries) in_doubt_.insert(entry.entity);
    for (const auto& [key, values] : records) maybe_held_[key].push_back(values);
    std::erase_if(sent_since_, [&](RecordKey key) { return maybe_removed_.contains(key.first); });
  }

  void note_applied(const MixedSnapshot& snapshot) {
    for (const Entity entity : snapshot.removals) {
      in_doubt_.erase(entity);
      maybe_removed_.erase(entity);
      maybe_held_.erase(maybe_held_.lower_bound({entity, 0}),
                        maybe_held_.upper_bound({entity, ~Word{0}}));
    }
    for (const MixedEntry& entry : snapshot.entries) {
      if (!in_doubt_.contains(entry.entity)) continue;
      maybe_held_.erase(key_of(entry));
      sent_since_.insert(key_of(entry));
    }
  }
  // Whether it has a delta for a history in doubt. Right receivers may then differ in everything.
  bool doubts_any_of(const MixedSnapshot& snapshot) const {
    for (const MixedEntry& entry : snapshot.entries) {
      if (in_doubt_.contains(entry.entity) && std::holds_alternative<BaselineChanges>(entry.body))
        return true;
    }
    return false;
  }

  bool may_be_missing(RecordKey key) const {
    return maybe_removed_.contains(key.first) && !sent_since_.contains(key);
  }
  // Beside what the reference holds.
  std::span<const Values> may_hold(RecordKey key) const {
    const auto found = maybe_held_.find(key);
    return found == maybe_held_.end() ? std::span<const Values>() : found->second;
  }

 private:
  bool has_happened_ = false;
  std::set<Entity> in_doubt_;  // their histories are
  std::set<Entity> maybe_removed_;
  std::set<RecordKey> sent_since_;
  std::map<RecordKey, std::vector<Values>> maybe_held_;
};

}  // namespace posewire::suite
