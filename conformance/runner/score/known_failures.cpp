#include "score/known_failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace posewire::suite {

KnownFailures::KnownFailures(TextFile file, bool only_watched) : only_watched_(only_watched) {
  constexpr std::size_t kMaxPatternBytes = 1000;
  while (const std::optional<std::string_view> line = file.next_line()) {
    const std::string pattern = pattern_on(*line);
    if (pattern.empty()) continue;
    if (pattern.size() > kMaxPatternBytes)
      file.fail("an entry is longer than the limit of 1,000 bytes");
    if (entries_.size() == kMaxKnownEntries)
      file.fail(fmt::format("more entries than the limit of {}", with_commas(kMaxKnownEntries)));
    RuleSet rules;
    for (const Rule rule : Rule::all()) rules[rule.index()] = glob_matches(pattern, rule.id());
    if (rules.any()) of_rules_.push_back(entries_.size());
    if (has_wildcards(pattern)) {
      with_wildcards_.push_back(entries_.size());
    } else {
      of_one_case_.emplace(lower(pattern), entries_.size());
    }
    entries_.push_back({{pattern, file.place(), rules.any()}, rules});
  }
}

template <class Visit>
void KnownFailures::for_each_matching(std::string_view case_id, const RuleSet& rules, Visit visit) {
  if (entries_.empty()) return;
  for (const std::size_t entry : of_rules_) {
    if ((entries_[entry].rules & rules).any()) visit(entries_[entry]);
  }
  for (const std::size_t entry : with_wildcards_) {
    if (glob_matches(entries_[entry].pattern, case_id)) visit(entries_[entry]);
  }
  for (auto [each, end] = of_one_case_.equal_range(lower(case_id)); each != end; ++each)
    visit(entries_[each->second]);
}

bool KnownFailures::excuses(std::string_view case_id, Rule rule) {
  bool listed = false;
  for_each_matching(case_id, RuleSet().set(rule.index()), [&](Entry& /*entry*/) { listed = true; });
  return listed && !only_watched_ && !rule.is_advisory();
}

void KnownFailures::note_case(std::string_view case_id, bool is_included) {
  for_each_matching(case_id, {}, [&](Entry& entry) {
    entry.exists = true;
    entry.partly_left_out = entry.partly_left_out || !is_included;
  });
}

// A failure above the run's level still shows that an entry is needed.
void KnownFailures::note_run(std::string_view case_id, const Judgement& judgement) {
  for_each_matching(case_id, judgement.covered(),
                    [](Entry& entry) { entry.exists = entry.ran = true; });
  for (const Finding& finding : judgement.findings()) {
    if (finding.rule.is_advisory()) continue;
    for_each_matching(case_id, RuleSet().set(finding.rule.index()),
                      [](Entry& entry) { entry.failed = true; });
  }
}

std::vector<KnownEntry> KnownFailures::entries(const Scope& scope) const {
  std::vector<KnownEntry> entries;
  for (const Entry& entry : entries_) {
    const bool left_out =
        entry.partly_left_out ||
        std::any_of(Rule::all().begin(), Rule::all().end(), [&](Rule rule) {
          return entry.rules.test(rule.index()) && !scope.selects_everywhere(rule);
        });
    entries.push_back(entry);
    entries.back().ran = entry.ran && !left_out;
  }
  return entries;
}

}  // namespace posewire::suite
