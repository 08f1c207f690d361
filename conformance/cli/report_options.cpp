#include "cli/report_options.hpp"

#include <fmt/format.h>

#include "report/reports.hpp"
#include "results/known_list.hpp"
#include "results/verdict.hpp"
#include "support/escape.hpp"
#include "support/version.hpp"
#include "vectors/files.hpp"

namespace posewire::suite {

void ReportOptions::add_to(Command& command) {
  command.text("--json", "FILE", paths_[0], "Write a JSON report; - is standard output");
  command.text("--junit", "FILE", paths_[1], "Write a JUnit XML report");
  command.text("--html", "FILE", paths_[2], "Write an HTML report");
  command.text("--markdown", "FILE", paths_[3], "Write a summary in Markdown, for a CI job's page");
  command.text("--write-known-failures", "FILE", list_path_,
               "Write what failed as a list for --known-failures, or update that list");
  outputs_.add_to(command);
}

void ReportOptions::open(const std::vector<std::string>& inputs,
                         const std::optional<std::string>& known_failures, OutputKind kind) {
  inputs_ = inputs;
  const bool updates_its_own =
      list_path_ && known_failures && Destination(*list_path_).overwrites(*known_failures);
  list_ = outputs_.open(list_path_, inputs_,
                        updates_its_own ? OutputKind::named_as_input : OutputKind::known_failures);
  if (list_ != nullptr && list_->replaces_a_file() &&
      is_earlier_output(list_->destination().file, OutputKind::known_failures))
    old_list_ = list_path_;
  if (std::error_code error;
      known_failures && std::filesystem::is_regular_file(*known_failures, error))
    old_list_ = known_failures;
  if (known_failures) inputs_.push_back(*known_failures);
  for (std::size_t i = 0; i < files_.size(); ++i)
    files_[i] = outputs_.open(paths_[i], inputs_, kind);
}

std::vector<std::pair<OutputFile*, std::string>> ReportOptions::reports_of(Results& results) const {
  std::vector<std::pair<OutputFile*, std::string>> reports;
  constexpr std::array kWriters = {json_report, junit_report, html_report, markdown_report};
  if (results.vectors_digest.empty() && (paths_[0] || paths_[2]))
    results.vectors_digest = vectors_digest();
  for (std::size_t i = 0; i < kWriters.size(); ++i) {
    if (files_[i] != nullptr) reports.emplace_back(files_[i], kWriters[i](results));
  }
  return reports;
}

// Half a run cannot tell what the list should be.
void ReportOptions::write_list(Results& results) {
  if (!results.interrupted && !results.stopped_early) {
    list_->write(updated_known_list(old_list_ ? std::optional(TextFile(*old_list_)) : std::nullopt,
                                    results));
    return;
  }
  list_->discard();
  results.notes.push_back(
      fmt::format("no list was written to {}, since the run {}", in_quotes(list_path_.value()),
                  results.interrupted ? "was interrupted"
                                      : "stopped at the first failure; leave out --fail-fast"));
}

int ReportOptions::write(const std::function<Results()>& run, Results unrun) {
  Results results;
  try {
    results = run();
  } catch (const InputError& error) {
    unrun.suite_version = kSuiteVersion;
    unrun.could_not_run = error.what();
    outputs_.commit_only(reports_of(unrun));
    throw;
  }
  if (list_ != nullptr) write_list(results);
  for (const auto& [file, report] : reports_of(results)) file->write(report);
  outputs_.commit_and_print(terminal_report(results, outputs_.takes_colour()));
  return verdict_of(results).exit_status;
}

}  // namespace posewire::suite
