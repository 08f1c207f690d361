#include "results/known_failures.hpp"
#include "parser_target.hpp"
#include "report/reports.hpp"
#include "results/known_list.hpp"

namespace posewire::suite {
namespace {

void known_failures(std::string_view text) {
  KnownFailures known(TextFile::from_memory("input", text));
  Judgement judgement;
  judgement.fail("REC-3", {});
  known.note_run("record/uniform/w4/encode", judgement, Level::exact);
  Results results;
  results.known_entries = known.entries({}, false);
  require(known.excuses("record/uniform/w4/encode", "REC-3") ==
              std::any_of(results.known_entries.begin(), results.known_entries.end(),
                          [](const KnownEntry& entry) { return entry.failed; }),
          "a known failure is some entry's");
  const std::string updated = updated_known_list(TextFile::from_memory("input", text), results);
  require(KnownFailures(TextFile::from_memory("updated", updated))
                  .excuses("record/uniform/w4/encode", "REC-3") ==
              known.excuses("record/uniform/w4/encode", "REC-3"),
          "an updated list keeps what still fails");
  require_plain(terminal_report(results, false));
}

const ParserTarget kKnownFailuresTarget("known_failures", known_failures,
                                        [](const VectorCase& each) { return each.id; });

}  // namespace
}  // namespace posewire::suite
