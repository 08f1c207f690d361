#include <fmt/format.h>

#include "report/reports.hpp"
#include "report/wording.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

#include <utility>

namespace posewire::suite {
namespace {

constexpr std::size_t kGroupsInFull = 6;
constexpr std::size_t kRequestShown = 600;

class Terminal {
 public:
  Terminal(const Results& results, bool colour) : results_(results), colour_(colour) {}

  std::string report() {
    const std::string codec(
        trim(excerpt(results_.codec_name) + ' ' + excerpt(results_.codec_version)));
    line(fmt::format("posewire {} {} {}", excerpt(results_.suite_version),
                     results_.is_replay ? "replaying" : "checking",
                     results_.is_replay || codec.empty() ? excerpt(results_.source, 200) : codec));
    line(settings_of(results_));
    summary();
    failures();
    for (const std::string& note : results_.notes) {
      std::string label = paint(Mark::note, "note: ");
      for (const std::string_view text : split(note, "\n"))
        line(std::exchange(label, "  | ") + excerpt(text, 400));
    }
    for (const std::string& stale : stale_known_entries(results_))
      line(paint(Mark::fail, "ERROR ") + stale);
    const Verdict verdict = verdict_of(results_);
    const Mark mark = mark_of(results_, verdict);
    line(paint(mark, verdict.title) + (verdict.continues_the_title ? " " : ": ") +
         printable(verdict.detail));
    return out_;
  }

 private:
  void line(std::string_view text = {}) {
    out_.append(text.substr(0, text.find_last_not_of(' ') + 1)) += '\n';
  }

  std::string paint(Mark mark, std::string_view text) const {
    if (!colour_ || mark == Mark::none) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m",
                       mark == Mark::pass   ? "32"
                       : mark == Mark::fail ? "1;31"
                                            : "33",
                       text);
  }

  void summary() {
    std::string heading = fmt::format("\n{:<11}", "part");
    for (const Level level : kLevels) {
      if (level <= results_.level) heading += fmt::format("{:<18} ", name_of(level));
    }
    line(heading);
    for (const Part part : kParts) {
      const PartResult& result = results_.parts[index_of(part)];
      if (!result.in_scope) continue;
      std::string row = fmt::format("{:<11}", name_of(part));
      for (const Level level : kLevels) {
        const Cell cell = cell_of(result.levels[index_of(level)]);
        if (level <= results_.level && result.judged())
          row += paint(cell.mark, fmt::format("{:<18} ", cell.text));
      }
      const Cell advisory = cell_of(result.levels[index_of(Level::advisory)], true);
      if (advisory.mark != Mark::none)
        row += paint(advisory.mark, "advisory: " + advisory.text + ' ');
      line(row + printable(remark_on(results_, result)));
    }
    line();
    if (results_.exhaustive) line(exhaustive_summary(*results_.exhaustive) + '\n');
    if (results_.unsupported > 0)
      line(fmt::format("not judged: {} that the adapter called unsupported\n",
                       counted(results_.unsupported, "request")));
  }

  void failures() {
    std::size_t shown = 0;
    bool ends_in_a_list = false;
    for (const FailureGroup& group : failure_groups(results_)) {
      const Rule rule = group.lead->rule;
      const Mark mark = mark_of(results_, *group.lead);
      const std::string heading = fmt::format("{} {} ({})  {}", paint(mark, label_of(mark)),
                                              rule.id(), name_of(rule.level()), rule.sentence());
      ends_in_a_list = mark == Mark::known || (mark == Mark::fail && ++shown > kGroupsInFull);
      if (ends_in_a_list) {
        line(heading);
        continue;
      }
      line(heading + "  " + rule.link());
      for (const std::string& text : failure_lines(results_, group, kRequestShown))
        line("  " + text);
      line();
    }
    if (shown > kGroupsInFull) line("For the details of these, use --only RULE, --html or --json.");
    if (ends_in_a_list) line();
  }

  const Results& results_;
  bool colour_;
  std::string out_;
};

}  // namespace

std::string terminal_report(const Results& results, bool colour) {
  return Terminal(results, colour).report();
}

}  // namespace posewire::suite
