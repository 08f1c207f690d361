#include <fmt/format.h>

#include "cli/options.hpp"
#include "platform/interrupts.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "trace/explain_packet.hpp"
#include "trace/receiver_check.hpp"
#include "trace/reports.hpp"

namespace posewire::suite {
namespace {

struct TraceArguments {
  std::string capture;
  std::string registry;
  std::optional<std::int64_t> port;
  std::optional<std::int64_t> budget;
  std::optional<std::int64_t> packet;
  std::optional<std::string> json;
  std::optional<std::string> html;
  std::optional<std::string> snapshots;
  std::optional<std::string> record;
  SubjectOptions subject;
};

void require_a_connection(const Traced& traced, const TraceOptions& options) {
  if (!traced.connections.empty()) return;
  throw InputError(fmt::format(
      "{}: no connection of the game{} is among its {}{}{}", printable(traced.capture),
      options.port ? fmt::format(" on port {}", *options.port) : "",
      counted(traced.packets, "packet"),
      traced.packets_cut_short > 0
          ? fmt::format("; the snap length cut short {}", with_commas(traced.packets_cut_short))
          : "",
      traced.ends_inside_a_packet ? "; the file is cut off" : ""));
}

int run_trace_command(const TraceArguments& arguments) {
  if (arguments.capture == "-" && arguments.registry == "-")
    throw InputError("the capture and the registry cannot both be standard input");
  if (arguments.record && !arguments.subject.given())
    throw InputError("--record saves where a receiver differs; give -- COMMAND or --plugin");
  const GameTypes types = read_game_types(TextFile(arguments.registry));
  TraceOptions options;
  if (arguments.port) options.port = static_cast<std::uint16_t>(*arguments.port);
  if (arguments.budget) options.budget = static_cast<std::size_t>(*arguments.budget);

  catch_interrupts();
  std::vector<std::string> inputs = arguments.subject.files();
  inputs.insert(inputs.end(), {arguments.capture, arguments.registry});
  Outputs outputs;
  OutputFile* const json = outputs.open(arguments.json, inputs);
  OutputFile* const html = outputs.open(arguments.html, inputs);
  OutputFile* const lines = outputs.open(arguments.snapshots, inputs);
  OutputFile* recording = outputs.open(arguments.record, inputs);

  std::vector<TraceObserver*> observers;
  SnapshotLog log(types, [&](std::string_view line) { lines->write(line); });
  if (lines != nullptr) observers.push_back(&log);
  PacketExplainer explainer(static_cast<std::uint64_t>(arguments.packet.value_or(0)));
  if (arguments.packet) observers.push_back(&explainer);
  std::optional<Adapter> adapter;
  std::optional<ReceiverCheck> check;
  if (arguments.subject.given())
    observers.push_back(
        &check.emplace(adapter.emplace(arguments.subject.adapter_options()), types));

  Traced traced = trace_capture(arguments.capture, types, options, observers);
  require_a_connection(traced, options);
  if (check) traced.receiver = check->finish();
  if (traced.receiver && traced.receiver->difference) {
    ReceiverOutcome::Difference& difference = *traced.receiver->difference;
    difference.saved_as =
        arguments.record.value_or(fmt::format("difference-at-packet-{}.jsonl", difference.packet));
    if (recording == nullptr) recording = outputs.open(difference.saved_as, inputs);
    recording->write(difference.recording);
  } else if (recording != nullptr) {
    recording->discard();
  }
  const std::string text =
      arguments.packet ? trace_text(traced, explainer.text(traced)) : trace_text(traced);
  if (lines != nullptr) log.finish(traced);
  if (json != nullptr) json->write(trace_json(traced));
  if (html != nullptr) html->write(trace_html(traced));
  outputs.commit_and_print(text);
  return traced.failed() ? 1 : 0;
}

}  // namespace

void add_trace_command(Command& program) {
  Command command = program.subcommand(
      "trace", "Read a game's packet capture: trace CAPTURE --registry FILE [-- COMMAND]",
      R"(  posewire trace game.pcap --registry types.txt --html game.html
  posewire trace game.pcap --registry types.txt --packet 622
  posewire trace game.pcap --registry types.txt -- ./my-adapter)");
  const auto arguments = std::make_shared<TraceArguments>();
  command.required("CAPTURE", "", arguments->capture, "pcap or pcapng; - is standard input");
  command.required("--registry", "FILE", arguments->registry,
                   "The game's types, a name on each line; its own with their lanes");
  command.integer("--port", 1, 65535, arguments->port, "Look only at this UDP port");
  command.integer("--budget", kLeastBudget, kMostBudget, arguments->budget,
                  "The sender's budget for a snapshot, in bytes; it is then held to it");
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
  arguments->subject.add_to(command);
  command.action([arguments] { return run_trace_command(*arguments); });
}

}  // namespace posewire::suite
