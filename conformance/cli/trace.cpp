#include <fmt/format.h>

#include "cli/options.hpp"
#include "cli/trace_character.hpp"
#include "platform/interrupts.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "trace/explain_packet.hpp"
#include "trace/receiver_check.hpp"
#include "trace/reports.hpp"
#include "trace/verdict.hpp"
#include "trace/wording.hpp"

#include <filesystem>
#include <utility>

namespace posewire::suite {
namespace {

struct TraceArguments {
  std::string capture;
  std::string registry;
  std::optional<std::int64_t> port;
  std::optional<std::int64_t> budget;
  std::optional<std::int64_t> packet;
  std::optional<std::int64_t> entity;
  bool any_hash = false;
  std::optional<std::string> json;
  std::optional<std::string> html;
  Outputs outputs;
  std::optional<std::string> snapshots;
  std::optional<std::string> record;
  CharacterOptions character;
  LevelOption level{Level::wire, /*usual=*/Level::wire};
  SubjectOptions subject;
};

void require_a_connection(const Traced& traced, const TraceOptions& options) {
  if (!traced.connections.empty()) return;
  throw InputError(fmt::format(
      "{}: no connection of the game{} is among its {}{}{}{}", printable(traced.capture),
      options.port ? fmt::format(" on port {}", *options.port) : "",
      counted(traced.packets, "packet"),
      traced.packets_cut_short > 0
          ? fmt::format("; the snap length cut short {}", with_commas(traced.packets_cut_short))
          : "",
      traced.unread.empty() ? "" : "; these could not be read: " + unread_text(traced.unread),
      traced.ends_inside_a_packet ? "; the file is cut off" : ""));
}

struct TraceFiles {
  std::vector<std::string> inputs;
  OutputFile* clip = nullptr;
  OutputFile* json = nullptr;
  OutputFile* html = nullptr;
  OutputFile* lines = nullptr;
  OutputFile* recording = nullptr;
};

// The user did not choose this name, so a file of theirs is passed over.
std::string free_recording_name(std::uint64_t packet) {
  std::string name = fmt::format("difference-at-packet-{}.jsonl", packet);
  std::error_code error;
  for (int next = 2;
       std::filesystem::exists(name, error) && !is_earlier_output(name, OutputKind::recording);
       ++next)
    name = fmt::format("difference-at-packet-{}-{}.jsonl", packet, next);
  return name;
}

int trace_into(TraceFiles& files, TraceArguments& arguments) {
  GameTypes types = read_game_types(TextFile(arguments.registry));
  const CharacterOptions& character = arguments.character;
  character.name_slots(types);
  TraceOptions options{.any_hash = arguments.any_hash};
  if (arguments.entity) options.entity = static_cast<Entity>(*arguments.entity);
  if (arguments.port) options.port = static_cast<std::uint16_t>(*arguments.port);
  if (arguments.budget) options.budget = static_cast<std::size_t>(*arguments.budget);

  std::vector<TraceObserver*> observers;
  SnapshotLog log(types, options, [&](std::string_view line) { files.lines->write(line); });
  if (files.lines != nullptr) observers.push_back(&log);
  PacketExplainer explainer(static_cast<std::uint64_t>(arguments.packet.value_or(0)));
  if (arguments.packet) observers.push_back(&explainer);
  PoseLog poses(types, options);
  const bool plays = files.html != nullptr && character.rig();
  if (plays || files.clip != nullptr) observers.push_back(&poses);
  std::optional<Adapter> adapter;
  std::optional<ReceiverCheck> check;
  if (arguments.subject.given()) {
    observers.push_back(&check.emplace(adapter.emplace(arguments.subject.adapter_options()), types,
                                       options, arguments.level.level()));
    if (plays) check->on_pose = std::bind_front(&PoseLog::add_theirs, &poses);
  }

  Traced traced = trace_capture(arguments.capture, types, options, observers);
  require_a_connection(traced, options);
  if (check) traced.receiver = check->finish();
  if (traced.receiver && traced.receiver->difference) {
    ReceiverOutcome::Difference& difference = *traced.receiver->difference;
    difference.saved_as = arguments.record.value_or(free_recording_name(difference.packet));
    if (files.recording == nullptr)
      files.recording =
          arguments.outputs.open(difference.saved_as, files.inputs, OutputKind::recording);
    files.recording->write(difference.recording);
  } else if (files.recording != nullptr) {
    files.recording->discard();
  }
  character.check_rig(traced);
  const std::string about_clip =
      files.clip == nullptr ? "" : character.write_clip(poses, traced, *files.clip);
  const std::string player = plays ? character.player(poses, traced) : "";
  const std::string text = trace_text(
      traced, arguments.packet ? std::optional(explainer.text(traced)) : std::nullopt, about_clip);
  if (files.lines != nullptr) log.finish(traced);
  if (files.json != nullptr) std::exchange(files.json, nullptr)->write(trace_json(traced));
  if (files.html != nullptr) std::exchange(files.html, nullptr)->write(trace_html(traced, player));
  arguments.outputs.commit_and_print(text);
  const int status = verdict_of(traced).exit_status;
  return status == 0 && files.clip != nullptr && about_clip.empty() ? 2 : status;
}

int run_trace_command(TraceArguments& arguments) {
  if (arguments.capture == "-" && arguments.registry == "-")
    throw InputError("the capture and the registry cannot both be standard input");
  if (arguments.record && !arguments.subject.given())
    throw InputError("--record saves where a receiver differs; give -- COMMAND or --plugin");
  if (arguments.level.level() == Level::behaviour)
    throw InputError("a capture is in the engine's layout, so --level takes wire or exact");
  catch_interrupts();
  TraceFiles files{arguments.subject.files()};
  files.inputs.insert(files.inputs.end(), {arguments.capture, arguments.registry});
  arguments.character.read_rig(files.inputs);
  Outputs& outputs = arguments.outputs;
  files.clip = outputs.open(arguments.character.clip(), files.inputs, OutputKind::clip);
  files.json = outputs.open(arguments.json, files.inputs);
  files.html = outputs.open(arguments.html, files.inputs);
  files.lines = outputs.open(arguments.snapshots, files.inputs);
  files.recording = outputs.open(arguments.record, files.inputs, OutputKind::recording);
  try {
    return trace_into(files, arguments);
  } catch (const InputError& error) {
    // So that no earlier verdict is left looking current.
    const Traced unrun{.capture = arguments.capture, .could_not_run = error.what()};
    outputs.commit_only({{files.json, trace_json(unrun)}, {files.html, trace_html(unrun)}});
    throw;
  }
}

}  // namespace

void add_trace_command(Command& program) {
  Command command = program.subcommand(
      "trace", "Read a game's packet capture: trace CAPTURE --registry FILE [-- COMMAND]",
      R"(  posewire trace game.pcap --registry types.txt --html game.html
  posewire trace game.pcap --registry types.txt --packet 622
  posewire trace game.pcap --registry types.txt -- ./my-adapter
  posewire trace game.pcap --registry types.txt --entity 7 --rig hero.glb --clip ragdoll.jsonl)");
  const auto arguments = std::make_shared<TraceArguments>();
  command.required("CAPTURE", "", arguments->capture,
                   "pcap or pcapng, plain or gzipped; - is standard input");
  command.required("--registry", "FILE", arguments->registry,
                   "The game's types, a name on each line; its own with their lanes");
  command.integer("--port", 1, 65535, arguments->port, "Look only at this UDP port");
  command.integer("--budget", kLeastBudget, kMostBudget, arguments->budget,
                  "The sender's budget for a snapshot, in bytes; it is then held to it");
  command.flag("--any-hash", arguments->any_hash,
               "Trust the registry, though the game's content hash is not made from it");
  command.integer("--entity", 0, UINT32_MAX, arguments->entity, "Report only on this entity");
  arguments->character.add_to(command);
  command.integer("--packet", 1, INT64_MAX, arguments->packet,
                  "Explain this packet, counting from 1, field by field");
  command.text("--json", "FILE", arguments->json,
               "Write the figures as JSON; - is standard output");
  command.text("--html", "FILE", arguments->html, "Write a page with plots");
  command.text("--snapshots", "FILE", arguments->snapshots,
               "Write a line of JSON for each snapshot");
  command.text(
      "--record", "FILE", arguments->record,
      "Where to save the case in which the receiver differs (difference-at-packet-N.jsonl)");
  arguments->level.add_to(command);
  arguments->subject.add_to(command);
  arguments->outputs.add_to(command);
  command.action([arguments] { return run_trace_command(*arguments); });
}

}  // namespace posewire::suite
