#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/known_list.hpp"
#include "rules/scope.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

// The --known-failures list: rule ids and case ids, with wildcards and # comments.
class KnownFailures {
 public:
  KnownFailures() = default;
  // A list that is only watched excuses nothing: the run just learns which entries are stale.
  explicit KnownFailures(TextFile file, bool only_watched = false);

  bool empty() const { return entries_.empty(); }
  bool only_watched() const { return only_watched_; }
  bool excuses(std::string_view case_id, Rule rule);

  // Notes that a case exists, and whether this run, with its other shards, includes it.
  void note_case(std::string_view case_id, bool is_included);
  void note_run(std::string_view case_id, const Judgement& judgement);

  // An entry counts as run only if all that it stands for is within the scope.
  std::vector<KnownEntry> entries(const Scope& scope) const;

 private:
  struct Entry : KnownEntry {
    RuleSet rules;
    bool partly_left_out = false;
  };

  template <class Visit>
  void for_each_matching(std::string_view case_id, const RuleSet& rules, Visit visit);

  bool only_watched_ = false;
  std::vector<Entry> entries_;
  std::vector<std::size_t> of_rules_;
  std::vector<std::size_t> with_wildcards_;
  std::multimap<std::string, std::size_t> of_one_case_;
};

}  // namespace posewire::suite
