#include "score/known_failures.hpp"

#include <fmt/format.h>

#include "support/escape.hpp"

namespace posewire::suite {

KnownFailures::KnownFailures(TextFile file) {
  constexpr std::size_t kMaxPatternBytes = 1000;
  while (const std::optional<std::string_view> line = file.next_line()) {
    const std::string pattern(trim(with_plain_spaces(line->substr(0, line->find('#')))));
    if (pattern.empty()) continue;
    if (pattern.size() > kMaxPatternBytes)
      file.fail("an entry is longer than the limit of 1,000 bytes");
    if (entries_.size() == kMaxKnownEntries)
      file.fail(fmt::format("more entries than the limit of {}", with_commas(kMaxKnownEntries)));
    RuleSet rules;
    for (const Rule rule : Rule::all()) rules[rule.index()] = glob_matches(pattern, rule.id());
    if (rules.any()) of_rules_.emplace_back(entries_.size(), rules);
    if (pattern.find_first_of("*?") != std::string::npos) {
      with_wildcards_.push_back(entries_.size());
    } else {
      of_one_case_.emplace(lower(pattern), entries_.size());
    }
    entries_.push_back({pattern, file.place(), rules.any()});
  }
}

template <class Visit>
void KnownFailures::for_each_matching(std::string_view case_id, const RuleSet& rules, Visit visit) {
  if (entries_.empty()) return;
  for (const auto& [entry, named] : of_rules_) {
    if ((named & rules).any()) visit(entries_[entry]);
  }
  for (const std::size_t entry : with_wildcards_) {
    if (glob_matches(entries_[entry].pattern, case_id)) visit(entries_[entry]);
  }
  for (auto [each, end] = of_one_case_.equal_range(lower(case_id)); each != end; ++each)
    visit(entries_[each->second]);
}

void KnownFailures::note_case(std::string_view case_id) {
  for_each_matching(case_id, {}, [](KnownEntry& entry) { entry.exists = true; });
}

void KnownFailures::note_run(std::string_view case_id, const RuleSet& covered) {
  for_each_matching(case_id, covered, [](KnownEntry& entry) { entry.exists = entry.ran = true; });
}

bool KnownFailures::note_failure(std::string_view case_id, Rule rule) {
  bool known = false;
  for_each_matching(case_id, RuleSet().set(rule.index()),
                    [&](KnownEntry& entry) { known = entry.failed = true; });
  return known;
}

}  // namespace posewire::suite
