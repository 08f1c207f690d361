#include "live/live.hpp"

#include <charconv>
#include <system_error>

#include "cli/options.hpp"
#include "cli/report_options.hpp"
#include "live/datagrams.hpp"
#include "platform/interrupts.hpp"
#include "platform/socket.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

struct LiveArguments {
  bool is_server = false;
  std::string registry;
  std::optional<std::string> address;
  std::string content_hash;
  std::optional<std::int64_t> protocol;
  std::optional<std::int64_t> budget;
  std::optional<double> start_timeout;
  std::optional<std::string> known_failures;
  std::optional<std::string> record;
  const std::vector<std::string>* command = nullptr;
  ReportOptions reports;

  std::string role() const { return is_server ? "server" : "client"; }
};

std::uint64_t parse_content_hash(const std::string& typed) {
  const std::string text = lower(trim(typed));
  const std::string_view digits = std::string_view(text).substr(text.starts_with("0x") ? 2 : 0);
  std::uint64_t hash = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16);
  if (error == std::errc() && end == digits.data() + digits.size()) return hash;
  throw InputError(
      "--content-hash takes up to 16 hex digits, as `trace` and `live client` print them, not " +
      in_quotes(typed));
}

Endpoint address_of(const LiveArguments& arguments) {
  const bool has_command = !arguments.command->empty();
  if (arguments.is_server && has_command == arguments.address.has_value())
    throw InputError("give either --connect HOST:PORT or `-- COMMAND`");
  const SocketAddress typed =
      parse_socket(arguments.address.value_or(""), arguments.is_server ? "--connect" : "--port");
  if (arguments.is_server && !has_command && typed.port == 0)
    throw InputError("--connect needs the server's port");
  if (has_command && typed.port == 0 && with_port(*arguments.command, 0) == *arguments.command)
    throw InputError("the command needs {port} where the game takes its port");
  return resolve(typed.address, typed.port);
}

LiveOptions options_of(const LiveArguments& arguments, OutputFile* recording) {
  LiveOptions options{read_game_types(TextFile(arguments.registry)), address_of(arguments),
                      *arguments.command};
  if (!options.types.poses())
    throw InputError(fmt::format("{} has no {}", printable(arguments.registry), kBareName));
  if (arguments.start_timeout) options.start_timeout = Seconds(*arguments.start_timeout);
  if (arguments.is_server) options.content_hash = parse_content_hash(arguments.content_hash);
  if (arguments.budget) options.budget = static_cast<std::size_t>(*arguments.budget);
  options.protocol = static_cast<Word>(arguments.protocol.value_or(1));
  options.say = [](const std::string& text) {
    std::fputs(("posewire: " + text + '\n').c_str(), stderr);
  };
  if (recording == nullptr) return options;
  const auto write = [recording](const Bytes& bytes) {
    recording->write(std::string(bytes.begin(), bytes.end()));
  };
  write(pcap_head());
  const Seconds start = std::chrono::system_clock::now().time_since_epoch();
  options.record = [=](const CapturedPacket& packet) {
    write(pcap_packet(packet.datagram.value(),
                      static_cast<std::uint64_t>(1e6 * (start.count() + packet.seconds))));
  };
  return options;
}

Results judge_live(const LiveArguments& arguments, OutputFile* recording) {
  Scorer scorer({Scope::of_a_live_peer(arguments.is_server ? Part::sender : Part::receiver),
                 known_failures_from(arguments.known_failures, arguments.reports.old_list())});
  LiveFindings findings;
  try {
    const LiveOptions options = options_of(arguments, recording);
    findings = arguments.is_server ? judge_live_server(options) : judge_live_client(options);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot use the address {}: {}",
                                 in_quotes(arguments.address.value_or("127.0.0.1")),
                                 error.code().message()));
  }
  for (const JudgedCase& each : findings.cases) {
    scorer.known().note_case(each.id, !each.skipped);
    if (!each.skipped) scorer.add(each);
  }
  scorer.results().interrupted = findings.interrupted;
  scorer.results().notes = findings.notes;
  scorer.results().not_judged = findings.not_judged;
  scorer.results().cut_short = findings.cut_short;
  return scorer.finish();
}

int run_live_command(LiveArguments& arguments) {
  catch_interrupts();
  std::vector<std::string> inputs = files_in_command(*arguments.command);
  inputs.push_back(arguments.registry);
  ReportOptions& reports = arguments.reports;
  reports.open(inputs, arguments.known_failures);
  OutputFile* const recording = reports.open_record(arguments.record, OutputKind::capture);
  const std::string source = arguments.command->empty() ? arguments.address.value_or("")
                                                        : shell_command(*arguments.command);
  const auto named = [&](Results results) {
    results.live_peer = arguments.role();
    results.codec_name = "a live " + arguments.role();
    results.source = source;
    return results;
  };
  return reports.write([&] { return named(judge_live(arguments, recording)); }, named({}));
}

void add_live_peer(Command command, bool is_server) {
  const auto arguments = std::make_shared<LiveArguments>();
  arguments->is_server = is_server;
  arguments->command = &command.trailing_words();
  command.required("--registry", "FILE", arguments->registry, "The game's types, as for `trace`");
  if (is_server) {
    command.required("--content-hash", "HEX", arguments->content_hash,
                     "The game's 64-bit content hash, which `live client` and `trace` print");
    command.text("--connect", "HOST:PORT", arguments->address, "A server that is running already");
    command.integer("--protocol", 0, UINT32_MAX - 1, arguments->protocol,
                    "The protocol number of the join (1)");
    command.integer("--budget", kLeastBudget, kMostBudget, arguments->budget,
                    "The server's budget for a snapshot, in bytes; it is then held to it");
  } else {
    command.text("--port", "[ADDRESS:]PORT", arguments->address,
                 "Where to listen (a free port on loopback)");
  }
  command.real(
      "--start-timeout", "SECONDS", 0.001, 86'400, arguments->start_timeout,
      is_server ? "How long to wait for its first answer (15 with a command, or else 5)"
                : "How long to wait for its first request (15 with a command, or else no limit)");
  command.text("--known-failures", "FILE", arguments->known_failures,
               "Rules and cases that are expected to fail");
  arguments->reports.add_to(command);
  command.text("--record", "FILE", arguments->record,
               "Save the datagrams as a pcap, for `trace --packet`");
  command.action([arguments] { return run_live_command(*arguments); });
}

}  // namespace

void add_live_command(Command& program) {
  const std::string client =
      "  posewire live client --registry types.txt -- ./game --connect 127.0.0.1:{port}";
  const std::string server =
      "  posewire live server --registry types.txt --content-hash 03a7c5436c3a50ca -- ./server "
      "--port {port}";
  Command live = program.subcommand(
      "live", "Judge a running game over UDP: live client|server --registry FILE ...",
      client + '\n' + server);
  live.require_subcommand();
  add_live_peer(
      live.subcommand("client", "Play the server, and judge the client that joins", client), false);
  add_live_peer(live.subcommand("server", "Play clients, and judge the server", server), true);
}

}  // namespace posewire::suite
