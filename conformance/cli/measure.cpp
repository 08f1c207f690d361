#include "motion/measure.hpp"

#include "cli/clip_options.hpp"
#include "html/page.hpp"
#include "motion/motion_report.hpp"
#include "platform/interrupts.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/table_text.hpp"
#include "report/reports.hpp"
#include "results/verdict.hpp"
#include "run/judged_codec.hpp"

namespace posewire::suite {
namespace {

struct MeasureArguments {
  ClipOptions clips;
  std::vector<std::string> tables;
  std::vector<std::string> within;
  std::optional<double> latency;
  std::optional<double> loss;
  std::optional<std::string> json;
  std::optional<std::string> html;
  Outputs outputs;
  LevelOption level{Level::wire};
  SubjectOptions subject;
};

// Returns false if the codec's answers were too wrong to finish with.
bool measure_judged(ClipSet& clips, JudgedCodec& codec, Measurement& measurement) {
  try {
    measure_clips(
        clips, [&](const Request& request) { return codec.ask(request); }, measurement);
    return true;
  } catch (const JudgedCodec::Unusable&) {
    return false;
  }
}

// So that no earlier figures are left looking current.
void write_no_figures(Outputs& outputs, OutputFile* json, OutputFile* html, const char* verdict,
                      const std::string& why) {
  std::string text;
  JsonWriter writer(text);
  writer.begin_object().member("format", 1).member("verdict", verdict).member("error", why);
  writer.end_object();
  outputs.commit_only(
      {{json, text + '\n'}, {html, html_page("posewire: nothing measured", notes_html({why}))}});
}

int run_measure_command(MeasureArguments& arguments) {
  if (arguments.tables.empty())
    arguments.tables = {"full", "10x4,8x4,6x16", "uniform:6", "uniform:4"};
  Measurement measurement;
  for (const std::string& table : arguments.tables)
    measurement.tables.push_back({table, parse_table(table)});
  if (arguments.latency || arguments.loss)
    measurement.link = {arguments.latency.value_or(0), arguments.loss.value_or(0)};
  ClipSet clips(arguments.clips.choice());
  if (!arguments.within.empty()) measurement.budget = parse_budget(arguments.within, clips);

  catch_interrupts();
  Outputs& outputs = arguments.outputs;
  std::vector<std::string> inputs = arguments.subject.files();
  for (const std::string& file : clips.files()) inputs.push_back(file);
  OutputFile* json = outputs.open(arguments.json, inputs);
  OutputFile* html = outputs.open(arguments.html, inputs);
  std::string judged;
  int status = 0;
  if (arguments.subject.given()) {
    std::optional<Adapter> adapter;
    std::optional<JudgedCodec> codec;
    try {
      codec.emplace(adapter.emplace(arguments.subject.adapter_options()), arguments.level.level(),
                    std::initializer_list<Op>{Op("pack"), Op("unpack"), Op("encode"), Op("decode"),
                                              Op("delta_encode"), Op("delta_decode")});
    } catch (const InputError& error) {
      write_no_figures(outputs, json, html, "could-not-run", error.what());
      throw;
    }
    const bool finished = measure_judged(clips, *codec, measurement);
    const Results results = codec->finish();
    judged = '\n' + terminal_report(results, outputs.takes_colour());
    status = verdict_of(results).exit_status;
    if (!finished) {
      const std::string why = "The clip could not be played to its end.";
      write_no_figures(outputs, json, html, "fails", why);
      outputs.print_text(why + '\n' + judged);
      return 1;
    }
  } else {
    measure_clips(
        clips,
        [](const Request& request) {
          throw_if_interrupted();
          return reference_answer(request);
        },
        measurement);
  }
  print_warnings(measurement.motion);
  if (json != nullptr) json->write(measurement_json(measurement));
  if (html != nullptr) html->write(measurement_html(measurement));
  outputs.commit_and_print(measurement_text(measurement) + judged);
  for (const TableCost& cost : measurement.tables) {
    if (status == 0 && measurement.breaks_budget(cost)) status = 1;
  }
  return status;
}

}  // namespace

void add_measure_command(Command& program) {
  Command command = program.subcommand(
      "measure", "Play motion through the codec: measure CLIP... [OPTIONS] [-- COMMAND]",
      R"(  posewire measure walk.bvh --rate 20 --html walk.html
  posewire measure hero.glb --animation Run --latency 50 --loss 2
  posewire measure hero.glb --table uniform:7 --within 3%
  posewire measure ragdoll.jsonl --table full --table 10x4,6x20 -- ./my-adapter)");
  const auto arguments = std::make_shared<MeasureArguments>();
  command.repeated("--table", "TABLE", arguments->tables,
                   "A table to try (full, 10x4,8x4,6x16, uniform:6 and uniform:4)");
  command.repeated("--within", "[JOINT=]DISTANCE", arguments->within,
                   "Exit with 1 if a table puts the skin further off than this: 1.4, 2cm, 3%");
  arguments->clips.add_to(command, "engine");
  command.real("--latency", "MS", 0, 60'000, arguments->latency,
               "Count whole snapshots, over a link with this delay each way");
  command.real("--loss", "PERCENT", 0, 100, arguments->loss,
               "Count whole snapshots, over a link that loses this share each way");
  command.text("--json", "FILE", arguments->json,
               "Write the figures as JSON; - is standard output");
  command.text("--html", "FILE", arguments->html, "Write a page with plots");
  arguments->level.add_to(command);
  arguments->subject.add_to(command);
  arguments->outputs.add_to(command);
  command.action([arguments] { return run_measure_command(*arguments); });
}

}  // namespace posewire::suite
