#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "rules/scope.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxKnownEntries = 200'000;

// Empty for a blank line or a comment.
std::string entry_on(std::string_view line);

// The --known-failures list. An entry names a case and the rule that it breaks, or only one of the
// two; the case may have wildcards.
class KnownFailures {
 public:
  KnownFailures() = default;
  // A list that is only watched excuses nothing: the run just learns which entries are stale.
  explicit KnownFailures(TextFile file, bool only_watched = false);
  // Throws InputError, with no place.
  void add_line(std::string_view line, const std::string& place);

  bool empty() const { return entries_.empty(); }
  bool only_watched() const { return only_watched_; }
  bool lists(std::string_view case_id, Rule rule);
  bool excuses(std::string_view case_id, Rule rule) {
    return !only_watched_ && lists(case_id, rule);
  }
  bool lists_a_crash() const;
  // Those that it lists for any case. An entry with no rule counts for that of its heading.
  const RuleSet& rules() const { return rules_; }

  // Notes that a case exists, and whether this run, with its other shards, tries all of it.
  void note_case(std::string_view case_id, bool is_included);
  void note_run(std::string_view case_id, const Judgement& judgement, Level level);

  // An entry counts as run only if all that it stands for is within the run.
  std::vector<KnownEntry> entries(const Scope& scope, bool is_replay) const;

 private:
  struct Entry : KnownEntry {
    enum class Form { case_and_rule, only_a_case, only_rules } form = Form::only_a_case;
    std::string cases;
    RuleSet rules;
    bool partly_left_out = false;
  };

  template <class Visit>
  void for_each_of(std::string_view case_id, Visit visit);

  bool only_watched_ = false;
  RuleSet rules_;
  RuleSet heading_;
  bool under_crashes_ = false;  // the last heading was that of PRO-1
  std::vector<Entry> entries_;
  std::vector<std::size_t> with_wildcards_;
  std::multimap<std::string, std::size_t> of_one_case_;
};

}  // namespace posewire::suite
