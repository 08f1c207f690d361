#include "run/check.hpp"

#include "cli/options.hpp"
#include "cli/report_options.hpp"
#include "platform/console.hpp"
#include "platform/interrupts.hpp"
#include "platform/programs.hpp"
#include "subject/recorder.hpp"
#include "support/escape.hpp"
#include "support/progress.hpp"

namespace posewire::suite {
namespace {

struct CheckArguments {
  JudgingOptions judging;
  SubjectOptions subject;
  ReportOptions reports;
  std::optional<std::int64_t> seed;
  std::optional<std::int64_t> cases;
  std::optional<std::int64_t> jobs;
  std::optional<std::string> shard;
  std::optional<std::string> record;
  bool exhaustive = false;
};

Shard parse_shard(const std::string& typed) {
  constexpr std::int64_t kMaxShards = 100'000;
  const std::size_t slash = typed.find('/');
  const std::int64_t index = parse_integer(typed.substr(0, slash)).value_or(0);
  const std::int64_t count =
      slash == std::string::npos ? 0 : parse_integer(typed.substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > kMaxShards) {
    throw InputError("--shard takes I/N, with I from 1 to N and N at most 100,000, not " +
                     in_quotes(typed));
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

Results check(Subject& subject, CheckOptions options) {
  Progress progress(errors_go_to_terminal());
  options.on_progress = [&](double share) { progress.show(share); };
  return run_check(subject, options);
}

int run_check_command(CheckArguments& arguments) {
  AdapterOptions adapter_options = arguments.subject.adapter_options();
  CheckOptions options;
  options.seed = arguments.seed.value_or(kDefaultSeed);
  options.cases = arguments.cases.value_or(kDefaultCases);
  options.shard = parse_shard(arguments.shard.value_or("1/1"));
  options.subject_words = arguments.subject.words();
  options.exhaustive = arguments.exhaustive;
  options.jobs = static_cast<int>(arguments.jobs.value_or(processor_count()));
  options.timeout_seconds = adapter_options.timeout.count();
  options.start_job = [&] { return std::make_unique<Adapter>(adapter_options); };

  catch_interrupts();
  if (options.exhaustive && adapter_options.socket &&
      (adapter_options.command.empty() || adapter_options.socket->port != 0))
    throw InputError(
        "--exhaustive starts an adapter for each job, so with --socket it needs a command, and no "
        "fixed port");
  std::vector<std::string> inputs = arguments.subject.files();
  arguments.judging.add_inputs_to(inputs);
  arguments.reports.open(inputs, arguments.judging.known_failures());
  OutputFile* recording = arguments.reports.open_record(arguments.record, OutputKind::recording);
  const std::string source = shell_command(arguments.subject.source_words());
  const auto run = [&] {
    options.run = arguments.judging.run_options(arguments.reports.old_list());
    // A list must name each case that crashes, and excuses only those that were asked.
    adapter_options.gives_up_on_crashes =
        !arguments.reports.writes_a_list() && !options.run.known.lists_a_crash();
    Results results;
    try {
      Adapter adapter(adapter_options);
      std::optional<Recorder> recorder;
      if (recording != nullptr) recorder.emplace(adapter, *recording);
      results = check(recorder ? static_cast<Subject&>(*recorder) : adapter, options);
    } catch (const Interrupted&) {
      results = results_of_nothing(options);
    }
    results.source = source;
    return results;
  };
  return arguments.reports.write(run, {.source = source});
}

}  // namespace

void add_check_command(Command& program) {
  Command command =
      program.subcommand("check", "Check a codec: check [OPTIONS] -- COMMAND, or --plugin LIBRARY",
                         R"(  posewire check -- python3 adapter.py
  posewire check --role decoder --registry types.txt --socket -- ./game --posewire {port}
  posewire check --level wire --only rotation -- ./adapter
  posewire check --junit report.xml --known-failures known.txt -- dotnet Adapter.dll
  posewire check --exhaustive --shard 1/4 --json shard-1.json --plugin ./libcodec.so)");
  const auto arguments = std::make_shared<CheckArguments>();
  arguments->judging.add_to(command);
  command.integer("--seed", 0, INT64_MAX, arguments->seed,
                  "The seed of the properties' inputs (1)");
  command.integer("--cases", 1, 1'000'000'000, arguments->cases, "Cases for each property (200)");
  command.flag("--exhaustive", arguments->exhaustive,
               "Also try every input of narrow, widen, unpack and the pack sweep");
  command.text("--shard", "I/N", arguments->shard,
               "Do only this share of the work; `posewire report` merges the shares");
  command.integer("--jobs", 1, 1024, arguments->jobs,
                  "Adapters to run at once for --exhaustive (one for each processor)");
  arguments->subject.add_to(command);
  arguments->reports.add_to(command);
  command.text("--record", "FILE", arguments->record,
               "Write the requests and replies, for `posewire replay`");
  command.action([arguments] { return run_check_command(*arguments); });
}

}  // namespace posewire::suite
