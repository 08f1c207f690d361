#pragma once

#include <string>
#include <vector>

#include "results/results.hpp"
#include "support/text_file.hpp"

namespace posewire::suite {

inline constexpr std::size_t kMaxKnownEntries = 20'000;

// The --known-failures list: rule ids and case ids, with wildcards and # comments.
class KnownFailures {
 public:
  KnownFailures() = default;
  explicit KnownFailures(TextFile file);

  // Notes that a case exists, whether or not this run includes it.
  void note_case(std::string_view case_id);
  void note_run(std::string_view case_id, const RuleSet& covered);
  // True if the failure is a known one.
  bool note_failure(std::string_view case_id, Rule rule);

  const std::vector<KnownEntry>& entries() const { return entries_; }

 private:
  template <class Visit>
  void for_each_matching(std::string_view case_id, const RuleSet& rules, Visit visit);

  std::vector<KnownEntry> entries_;
  std::vector<std::pair<std::size_t, RuleSet>> of_rules_;
  std::vector<std::size_t> with_wildcards_;
  std::multimap<std::string, std::size_t> of_one_case_;
};

}  // namespace posewire::suite
