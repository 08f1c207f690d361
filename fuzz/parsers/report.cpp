#include "parser_target.hpp"
#include "report/reports.hpp"
#include "results/merge.hpp"

namespace posewire::suite {
namespace {

void report(std::string_view text) {
  const Results results = merge_shards({read_json_report(TextFile::from_memory("input", text))});
  require_plain(terminal_report(results, false));
  require_plain(junit_report(results));
  require(html_report(results).find("<script") == std::string::npos, "text stays text in HTML");
  const std::string json = json_report(results);
  require(json_report(read_json_report(TextFile::from_memory("again", json))) == json,
          "a report reads back");
}

const ParserTarget kReportTarget("report", report);

}  // namespace
}  // namespace posewire::suite
