#include "results/known_failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace posewire::suite {

std::string entry_on(std::string_view line) {
  return std::string(trim(with_plain_spaces(line.substr(0, line.find('#')))));
}

KnownFailures::KnownFailures(TextFile file, bool only_watched) : only_watched_(only_watched) {
  while (const std::optional<std::string_view> line = file.next_line()) {
    try {
      add_line(*line, file.place());
    } catch (const InputError& error) {
      file.fail(error.what());
    }
  }
}

void KnownFailures::add_line(std::string_view line, const std::string& place) {
  constexpr std::size_t kMaxEntryBytes = 1000;
  Entry entry{{entry_on(line), place}};
  const std::string_view text = entry.pattern;
  if (text.empty()) {
    const std::vector<std::string_view> words = split(line, "#: ");
    if (const std::optional<Rule> rule = words.empty() ? std::nullopt : Rule::find(words[0])) {
      heading_.reset().set(rule->index());
      under_crashes_ = rule == Rule("PRO-1") && trim(line).ends_with(rule->sentence());
    }
    return;
  }
  if (text.size() > kMaxEntryBytes)
    throw InputError("an entry is longer than the limit of 1,000 bytes");
  if (entries_.size() == kMaxKnownEntries)
    throw InputError(
        fmt::format("more entries than the limit of {}", with_commas(kMaxKnownEntries)));

  const std::size_t last_word = text.find_last_of(" \t") + 1;
  for (const Rule rule : Rule::all())
    entry.rules[rule.index()] = glob_matches(text.substr(last_word), rule.id());
  entry.cases = entry.rules.none() ? text : last_word == 0 ? "*" : trim(text.substr(0, last_word));
  if (entry.rules.any()) {
    entry.form = last_word == 0 ? Entry::Form::only_rules : Entry::Form::case_and_rule;
  } else {
    // A crash is excused only where it is named.
    entry.rules.set().set(Rule("PRO-1").index(),
                          under_crashes_ && text.find('*') == std::string_view::npos);
  }
  rules_ |= entry.form == Entry::Form::only_a_case ? entry.rules & heading_ : entry.rules;
  // A line of a recording is no case of a check, nor of a replay of other files.
  entry.exists =
      entry.form == Entry::Form::only_rules || entry.cases.find(':') != std::string::npos;
  if (entry.cases.find_first_of("*?") != std::string::npos) {
    with_wildcards_.push_back(entries_.size());
  } else {
    of_one_case_.emplace(lower(entry.cases), entries_.size());
  }
  entries_.push_back(std::move(entry));
}

// An entry with no rule stands for its case however that is asked.
template <class Visit>
void KnownFailures::for_each_of(std::string_view case_id, Visit visit) {
  if (entries_.empty()) return;
  for (const std::size_t entry : with_wildcards_) {
    if (glob_matches(entries_[entry].cases, case_id)) visit(entries_[entry]);
  }
  for (auto [each, end] = of_one_case_.equal_range(lower(case_id)); each != end; ++each)
    visit(entries_[each->second]);
  const std::size_t suffix = std::min(case_id.find("/as/"), case_id.find("/relaid"));
  if (suffix == std::string_view::npos) return;
  for (auto [each, end] = of_one_case_.equal_range(lower(case_id.substr(0, suffix))); each != end;
       ++each) {
    if (Entry& entry = entries_[each->second]; entry.form == Entry::Form::only_a_case) {
      const bool left_out = entry.partly_left_out;
      visit(entry);
      entry.partly_left_out = left_out;
    }
  }
}

bool KnownFailures::lists(std::string_view case_id, Rule rule) {
  bool listed = false;
  for_each_of(case_id, [&](Entry& entry) { listed = listed || entry.rules.test(rule.index()); });
  return listed && !rule.is_advisory();
}

bool KnownFailures::lists_a_crash() const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [](const Entry& entry) { return entry.rules.test(Rule("PRO-1").index()); });
}

void KnownFailures::note_case(std::string_view case_id, bool is_included) {
  for_each_of(case_id, [&](Entry& entry) {
    entry.exists = true;
    if (entry.form != Entry::Form::only_rules && !is_included) entry.partly_left_out = true;
  });
}

// A failure above the run's level still shows that an entry is needed. At `behaviour` nothing is
// compared, so a case shows less than it did when its entry was written.
void KnownFailures::note_run(std::string_view case_id, const Judgement& judgement, Level level) {
  for_each_of(case_id, [&](Entry& entry) {
    const bool is_tested = (entry.rules & judgement.covered()).any();
    entry.exists = true;
    entry.ran = entry.ran ||
                (entry.form == Entry::Form::only_rules ? is_tested
                 : level >= Level::wire                ? true
                                        : is_tested && entry.form == Entry::Form::case_and_rule);
    for (const Finding& finding : judgement.findings()) {
      const bool is_its_own =
          entry.form == Entry::Form::only_a_case || entry.rules.test(finding.rule.index());
      // A crash hides whatever else is wrong with the case.
      const bool hides_it =
          finding.rule == Rule("PRO-1") && entry.form == Entry::Form::case_and_rule;
      entry.failed = entry.failed || (!finding.rule.is_advisory() && (is_its_own || hides_it));
    }
  });
}

std::vector<KnownEntry> KnownFailures::entries(const Scope& scope, bool is_replay) const {
  std::vector<KnownEntry> entries;
  for (const Entry& entry : entries_) {
    const auto is_left_out = [&](Rule rule) {
      return entry.rules.test(rule.index()) && !scope.selects_everywhere(rule);
    };
    const bool left_out = entry.partly_left_out ||
                          (is_replay && entry.form == Entry::Form::only_rules) ||
                          (entry.form != Entry::Form::only_a_case &&
                           std::any_of(Rule::all().begin(), Rule::all().end(), is_left_out));
    entries.push_back(entry);
    entries.back().ran = entry.ran && !left_out;
  }
  return entries;
}

}  // namespace posewire::suite
