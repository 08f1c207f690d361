#include "results/known_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "results/known_failures.hpp"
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
    if (!stale_.contains(entry_on(line))) add(line);
  }
  void keep_unless_listed(const std::string& entry) {
    if (!entries_.contains(entry)) keep(entry);
  }

  void add_failure(const Failure& failure) {
    const Rule rule = failure.rule;
    if (rule.is_advisory() || results_.tally_of(rule).failed == 0) return;
    std::set<std::string> lines;
    for (const std::string& id : failure.case_ids) {
      if (!known_.lists(id, rule)) lines.insert(fmt::format("{} {}", pattern_for(id), rule.id()));
    }
    if (!failure.has_all_case_ids && !known_.lists({}, rule))
      lines = {fmt::format("{}  # every case: the report does not name all that fail", rule.id())};
    if (!lines.empty()) text_ += fmt::format("\n# {}: {}\n", rule.id(), rule.sentence());
    for (const std::string& line : lines) add(line);
  }

  const std::string& text() const { return text_; }

 private:
  void add(std::string_view line) {
    text_.append(line) += '\n';
    known_.add_line(line, {});
    entries_.insert(entry_on(line));
  }

  const Results& results_;
  std::set<std::string> stale_;
  std::set<std::string> entries_;
  KnownFailures known_;
  std::string text_;
};

}  // namespace

std::string updated_known_list(std::optional<TextFile> old_list, const Results& results) {
  KnownList list(results);
  if (old_list) {
    while (const std::optional<std::string_view> line = old_list->next_line_or_blank())
      list.keep(*line);
  } else {
    list.keep("# Known failures for posewire: on each line, a case and the rule that it breaks.");
  }
  for (const KnownEntry& entry : results.known_entries) list.keep_unless_listed(entry.pattern);
  for (const Failure& failure : results.failures) list.add_failure(failure);
  return list.text();
}

}  // namespace posewire::suite
