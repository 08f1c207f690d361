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
  bool on_frames = false;
  std::optional<double> seconds;
  std::optional<std::string> json;
  std::optional<std::string> html;
  Outputs outputs;
};

FitAnswer fit_with_progress(std::vector<FitCharacter>& cast, const FitArguments& arguments) {
  Progress line(errors_go_to_terminal(), std::chrono::seconds(5));
  FitOptions options{.on_frames_only = arguments.on_frames,
                     .with_curve = arguments.html.has_value()};
  options.seconds = arguments.seconds.value_or(options.seconds);
  options.on_progress = [&](double seconds, const std::string& activity) {
    throw_if_interrupted();
    if (line.is_due()) line.draw(fmt::format("{:.0f} s, {}", seconds, activity));
  };
  return fit_table(cast, options);
}

int run_fit_command(FitArguments& arguments) {
  ClipChoice choice = arguments.clips.choice();
  choice.replay = Replay::allowed;
  std::vector<FitCharacter> cast;
  std::vector<std::string> inputs;
  for (ClipSet& clips : open_cast(choice)) {
    for (const std::string& file : clips.files()) inputs.push_back(file);
    ErrorBudget budget = parse_budget(arguments.within, clips);
    cast.push_back({std::move(clips), std::move(budget)});
  }
  catch_interrupts();
  Outputs& outputs = arguments.outputs;
  OutputFile* json = outputs.open(arguments.json, inputs);
  OutputFile* html = outputs.open(arguments.html, inputs);
  const FitAnswer answer = fit_with_progress(cast, arguments);
  for (const CharacterAnswer& character : answer.characters) print_warnings(character.motion);
  if (json != nullptr) json->write(fit_json(answer));
  if (html != nullptr) html->write(fit_html(answer));
  outputs.commit_and_print(fit_text(answer));
  return answer.table ? 0 : 1;
}

}  // namespace

void add_fit_command(Command& program) {
  Command command = program.subcommand(
      "fit", "Find a cheap table within an error budget: fit CLIP... --within DISTANCE",
      R"(  posewire fit hero.glb wolf.glb --within 3%
  posewire fit walk.bvh leap.bvh --within 1.4 --rate 30
  posewire fit hero.glb --within 2cm --within LeftFoot=5mm --html hero.html

Exit status: 0 a table was found, 1 none was, 2 could not run.)");
  const auto arguments = std::make_shared<FitArguments>();
  command.repeated("--within", "[JOINT=]DISTANCE", arguments->within,
                   "How far the skin, or this joint's part of it, may be off: 1.4, 2cm, 3%");
  command.flag("--on-frames", arguments->on_frames,
               "Hold the budget on the sent frames alone, and not between them");
  arguments->clips.add_to(command, "chosen for you");
  command.real("--time", "SECONDS", 0, 1e6, arguments->seconds,
               "Stop searching after this long, with the best table so far (60)");
  command.text("--json", "FILE", arguments->json, "Write the answer as JSON; - is standard output");
  command.text("--html", "FILE", arguments->html, "Write a page with the characters and a plot");
  arguments->outputs.add_to(command);
  command.action([arguments] { return run_fit_command(*arguments); });
}

}  // namespace posewire::suite
