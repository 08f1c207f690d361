#include "score/known_failures.hpp"
#include "parser_target.hpp"
#include "report/reports.hpp"

namespace posewire::suite {
namespace {

void known_failures(std::string_view text) {
  KnownFailures known(TextFile::from_memory("input", text));
  known.note_run("record/uniform/w4/encode", RuleSet().set());
  const bool is_known = known.note_failure("record/uniform/w4/encode", "REC-3");
  Results results;
  results.known_entries = known.entries();
  require(is_known == std::any_of(known.entries().begin(), known.entries().end(),
                                  [](const KnownEntry& entry) { return entry.failed; }),
          "a known failure is some entry's");
  require_plain(terminal_report(results, false));
}

const ParserTarget kKnownFailuresTarget("known_failures", known_failures,
                                        [](const VectorCase& each) { return each.id; });

}  // namespace
}  // namespace posewire::suite
