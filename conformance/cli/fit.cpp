#include "fit/fit.hpp"

#include "cli/clip_options.hpp"
#include "platform/console.hpp"
#include "platform/interrupts.hpp"
#include "support/progress.hpp"

namespace posewire::suite {
namespace {

struct FitArguments {
  ClipOptions clips;
  std::vector<std::string> within;
  std::optional<double> seconds;
  std::optional<std::string> json;
  std::optional<std::string> html;
};

FitAnswer fit_with_progress(ClipSet& clips, const ErrorBudget& budget,
                            const FitArguments& arguments) {
  Progress line(errors_go_to_terminal(), std::chrono::seconds(5));
  FitOptions options{.with_curve = arguments.html.has_value()};
  options.seconds = arguments.seconds.value_or(options.seconds);
  options.on_progress = [&](const FitProgress& progress) {
    throw_if_interrupted();
    if (line.is_due()) line.draw(progress_text(progress));
  };
  return fit_table(clips, budget, options);
}

int run_fit_command(const FitArguments& arguments) {
  ClipSet clips = arguments.clips.open();
  const ErrorBudget budget = parse_budget(arguments.within, clips);
  catch_interrupts();
  Outputs outputs;
  OutputFile* json = outputs.open(arguments.json, clips.files());
  OutputFile* html = outputs.open(arguments.html, clips.files());
  const FitAnswer answer = fit_with_progress(clips, budget, arguments);
  print_warnings(answer.motion);
  if (json != nullptr) json->write(fit_json(answer));
  if (html != nullptr) html->write(fit_html(answer));
  outputs.commit_and_print(fit_text(answer));
  return answer.best ? 0 : 1;
}

}  // namespace

void add_fit_command(Command& program) {
  Command command = program.subcommand(
      "fit", "Find the cheapest table within an error budget: fit CLIP... --within DISTANCE",
      R"(  posewire fit walk.bvh leap.bvh --within 1.4 --rate 30
  posewire fit hero.glb --within 2cm --within LeftFoot=5mm --html hero.html

Exit status: 0 a table was found, 1 none was, 2 could not run.)");
  const auto arguments = std::make_shared<FitArguments>();
  command.repeated("--within", "[JOINT=]DISTANCE", arguments->within,
                   "How far any joint, or this one, may be from its place: 1.4, 2cm");
  arguments->clips.add_to(command);
  command.real("--time", "SECONDS", 0, 1e6, arguments->seconds,
               "Stop searching after this long, with the best table so far (60)");
  command.text("--json", "FILE", arguments->json, "Write the answer as JSON; - is standard output");
  command.text("--html", "FILE", arguments->html, "Write a page with plots");
  command.action([arguments] { return run_fit_command(*arguments); });
}

}  // namespace posewire::suite
