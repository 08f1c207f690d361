#include "run/replay.hpp"

#include "cli/options.hpp"
#include "cli/report_options.hpp"
#include "platform/interrupts.hpp"

namespace posewire::suite {
namespace {

struct ReplayArguments {
  std::vector<std::string> files;
  std::optional<std::string> requests;
  JudgingOptions judging{Level::wire};
  ReportOptions reports;
};

int run_replay_command(ReplayArguments& arguments) {
  if (arguments.files.empty()) throw InputError("name a file to replay");
  if (arguments.requests && arguments.files.size() != 1)
    throw InputError("--requests goes with one file of replies");
  std::vector<std::string> inputs = arguments.files;
  arguments.judging.add_inputs_to(inputs);
  if (arguments.requests) inputs.push_back(*arguments.requests);
  catch_interrupts();
  arguments.reports.open(inputs, arguments.judging.known_failures());
  return arguments.reports.write(
      [&] {
        const RunOptions options = arguments.judging.run_options(arguments.reports.old_list());
        return arguments.requests ? replay_offline(*arguments.requests, arguments.files[0], options)
                                  : replay_recordings(arguments.files, options);
      },
      {.is_replay = true});
}

}  // namespace

void add_replay_command(Command& program) {
  Command command =
      program.subcommand("replay", "Judge recorded answers", R"(  posewire replay run.jsonl
  posewire replay --requests requests.jsonl replies.jsonl)");
  const auto arguments = std::make_shared<ReplayArguments>();
  command.repeated("FILE", "", arguments->files, "Recordings; with --requests, the replies");
  command.text("--requests", "FILE", arguments->requests,
               "The requests of an offline run, to pair with its replies by id");
  arguments->judging.add_to(command);
  arguments->reports.add_to(command);
  command.action([arguments] { return run_replay_command(*arguments); });
}

}  // namespace posewire::suite
