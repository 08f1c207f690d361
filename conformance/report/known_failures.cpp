#include <fmt/format.h>

#include "report/reports.hpp"
#include "support/text.hpp"

namespace posewire::suite {

std::string known_failures_report(const Results& results) {
  std::string text =
      "# Known failures for posewire: a rule id or a case id on each line. * and ? are "
      "wildcards.\n";
  for (const Failure& failure : results.failures) {
    if (failure.rule.is_advisory()) continue;
    const Tally tally = results.tally_of(failure.rule);
    text += fmt::format("\n# {}: {}\n", failure.rule.id(), failure.rule.sentence());
    // Case ids keep the rest of the rule checked. Properties, sweeps and lines of a recording have
    // ids that stand for many inputs or move, so they are listed by their rule.
    bool by_case = tally.failed + tally.known <= failure.case_ids.size() && !results.is_replay;
    for (const std::string& id : failure.case_ids)
      by_case = by_case && !id.starts_with("property/") && !id.starts_with("sweep/");
    text += (by_case ? join(failure.case_ids, "\n") : std::string(failure.rule.id())) + '\n';
  }
  return text;
}

}  // namespace posewire::suite
