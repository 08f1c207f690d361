#include "motion/measure.hpp"

#include "cli/options.hpp"
#include "inspect/typed_input.hpp"
#include "platform/interrupts.hpp"
#include "protocol/reference_codec.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"
#include "run/judged_codec.hpp"

namespace posewire::suite {
namespace {

constexpr double kAssumedRate = 20;

struct MeasureArguments {
  std::string clip;
  std::vector<std::string> tables;
  std::vector<std::string> joints;
  std::optional<double> rate;
  std::optional<std::string> json;
  std::optional<std::string> html;
  LevelOption level;
  SubjectOptions subject;
};

// Returns false if the codec's answers were too wrong to finish with.
bool measure_judged(Clip& clip, const std::vector<int>& selection, JudgedCodec& codec,
                    Measurement& measurement) {
  try {
    measure_clip(
        clip, selection, [&](const Request& request) { return codec.ask(request); }, measurement);
    return true;
  } catch (const JudgedCodec::Unusable&) {
    return false;
  }
}

int run_measure_command(MeasureArguments& arguments) {
  if (arguments.tables.empty())
    arguments.tables = {"full", "10x4,8x4,6x16", "uniform:6", "uniform:4"};
  Measurement measurement{arguments.clip};
  for (const std::string& table : arguments.tables)
    measurement.tables.push_back({table, parse_table(table)});
  std::unique_ptr<Clip> clip = open_clip(TextFile(arguments.clip));
  const std::vector<int> selection =
      select_joints(clip->skeleton(), comma_separated(arguments.joints));
  measurement.rate_is_assumed = !clip->rate();
  measurement.rate = arguments.rate.value_or(clip->rate().value_or(kAssumedRate));
  if (arguments.rate && clip->rate()) clip = resampled(std::move(clip), *arguments.rate);

  catch_interrupts();
  Outputs outputs;
  std::vector<std::string> inputs = arguments.subject.files();
  inputs.push_back(arguments.clip);
  OutputFile* json = outputs.open(arguments.json, inputs);
  OutputFile* html = outputs.open(arguments.html, inputs);
  std::string judged;
  int status = 0;
  if (arguments.subject.given()) {
    Adapter adapter(arguments.subject.adapter_options());
    JudgedCodec codec(adapter, arguments.level.level(),
                      {Op("pack"), Op("unpack"), Op("encode"), Op("decode"), Op("delta_encode"),
                       Op("delta_decode")});
    const bool finished = measure_judged(*clip, selection, codec, measurement);
    const Results results = codec.finish();
    judged = '\n' + terminal_report(results, outputs.takes_colour());
    status = verdict_of(results).exit_status;
    if (!finished) {
      print("The clip could not be played to its end.\n" + judged);
      return 1;
    }
  } else {
    measure_clip(
        *clip, selection,
        [](const Request& request) {
          throw_if_interrupted();
          return reference_answer(request);
        },
        measurement);
  }
  if (const std::optional<std::string> warning = clip->warning())
    std::fputs(("posewire: warning: " + *warning + '\n').c_str(), stderr);
  if (json != nullptr) json->write(measurement_json(measurement));
  if (html != nullptr) html->write(measurement_html(measurement));
  outputs.commit_and_print(measurement_text(measurement) + judged);
  return status;
}

}  // namespace

void add_measure_command(Command& program) {
  Command command = program.subcommand(
      "measure", "Play motion through the codec: measure CLIP [OPTIONS] [-- COMMAND]",
      R"(  posewire measure walk.bvh --rate 20 --html walk.html
  posewire measure ragdoll.jsonl --table full --table 10x4,6x20 -- ./my-adapter)");
  const auto arguments = std::make_shared<MeasureArguments>();
  command.required("CLIP", "", arguments->clip, "BVH, or JSON Lines of quaternions");
  command.repeated("--table", "TABLE", arguments->tables,
                   "A table to try (full, 10x4,8x4,6x16, uniform:6 and uniform:4)");
  command.repeated("--joints", "NAME,...", arguments->joints,
                   "The selection, by name (breadth first from the root)");
  command.real("--rate", "HZ", kMinRate, kMaxRate, arguments->rate,
               "Resample to this many frames a second");
  command.text("--json", "FILE", arguments->json,
               "Write the figures as JSON; - is standard output");
  command.text("--html", "FILE", arguments->html, "Write a page with plots");
  arguments->level.add_to(command);
  arguments->subject.add_to(command);
  command.action([arguments] { return run_measure_command(*arguments); });
}

}  // namespace posewire::suite
