#include "results/known_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "results/verdict.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// What cannot stand on a line of the list is matched by a wildcard.
std::string pattern_for(std::string case_id) {
  std::replace_if(
      case_id.begin(), case_id.end(),
      [](unsigned char c) { return c == '#' || c < ' ' || c == 0xC2; }, '?');
  return case_id;
}

class KnownList {
 public:
  explicit KnownList(const Results& results) : results_(results) {
    for (const auto* entries : {&results.known_entries, &results.watched_entries}) {
      for (const KnownEntry& entry : *entries) {
        if (staleness_of(results, entry) != Staleness::none) stale_.insert(entry.pattern);
      }
    }
  }

  void keep(std::string_view line) {
    const std::string pattern = pattern_on(line);
    if (!stale_.contains(pattern)) add(line);
  }

  void keep_unless_listed(const std::string& pattern) {
    if (!patterns_.contains(lower(pattern))) keep(pattern);
  }

  // Case ids keep the rest of the rule checked, so they are written wherever some case passes.
  void add_failure(const Failure& failure) {
    if (failure.rule.is_advisory() || lists(failure.rule.id())) return;
    std::set<std::string> unlisted;
    for (const std::string& id : failure.case_ids) {
      if (!lists(id)) unlisted.insert(pattern_for(id));
    }
    const Tally tally = results_.tally_of(failure.rule);
    if (tally.failed == 0 || (unlisted.empty() && failure.has_all_case_ids)) return;
    const bool some_pass = tally.failed + tally.known < tally.cases || !results_.only.empty();
    const bool by_case = some_pass && failure.has_all_case_ids &&
                         patterns_.size() + unlisted.size() + kRules <= kMaxKnownEntries;
    text_ += fmt::format("\n# {}: {}\n", failure.rule.id(), failure.rule.sentence());
    for (const std::string& line : by_case ? unlisted : std::set{std::string(failure.rule.id())})
      add(line);
  }

  const std::string& text() const { return text_; }

 private:
  void add(std::string_view line) {
    text_.append(line) += '\n';
    const std::string pattern = pattern_on(line);
    if (has_wildcards(pattern)) wildcards_.push_back(pattern);
    if (!pattern.empty()) patterns_.insert(lower(pattern));
  }

  bool lists(std::string_view id) const {
    return patterns_.contains(lower(id)) ||
           std::any_of(wildcards_.begin(), wildcards_.end(),
                       [&](const std::string& pattern) { return glob_matches(pattern, id); });
  }

  const Results& results_;
  std::set<std::string> stale_;
  std::set<std::string> patterns_;
  std::vector<std::string> wildcards_;
  std::string text_;
};

}  // namespace

std::string pattern_on(std::string_view line) {
  return std::string(trim(with_plain_spaces(line.substr(0, line.find('#')))));
}

std::string updated_known_list(std::optional<TextFile> old_list, const Results& results) {
  KnownList list(results);
  if (old_list) {
    while (const std::optional<std::string_view> line = old_list->next_line_or_blank())
      list.keep(*line);
  } else {
    list.keep(
        "# Known failures for posewire: a rule id or a case id on each line. * and ? are "
        "wildcards.");
  }
  for (const KnownEntry& entry : results.known_entries) list.keep_unless_listed(entry.pattern);
  for (const Failure& failure : results.failures) list.add_failure(failure);
  return list.text();
}

}  // namespace posewire::suite
