#include "cli/options.hpp"
#include "cli/report_options.hpp"
#include "report/reports.hpp"
#include "results/merge.hpp"

namespace posewire::suite {
namespace {

struct ReportArguments {
  std::vector<std::string> files;
  ReportOptions reports;
};

int run_report_command(ReportArguments& arguments) {
  if (arguments.files.empty()) throw InputError("name the JSON reports to merge");
  arguments.reports.open(arguments.files, std::nullopt, OutputKind::merged_report);
  return arguments.reports.write([&] {
    std::vector<Results> shards;
    for (const std::string& file : arguments.files)
      shards.push_back(read_json_report(TextFile(file)));
    return merge_shards(std::move(shards));
  });
}

}  // namespace

void add_report_command(Command& program) {
  Command command =
      program.subcommand("report", "Merge the JSON reports of shards, or show one again",
                         R"(  posewire report shard-*.json
  posewire report run.json --html run.html)");
  const auto arguments = std::make_shared<ReportArguments>();
  command.repeated("FILE", "", arguments->files, "Reports written by --json");
  arguments->reports.add_to(command);
  command.action([arguments] { return run_report_command(*arguments); });
}

}  // namespace posewire::suite
