#include "inspect/explain.hpp"

#include "cli/options.hpp"
#include "inspect/pasted_hex.hpp"
#include "inspect/typed_input.hpp"
#include "platform/console.hpp"

namespace posewire::suite {
namespace {

struct ExplainArguments {
  std::string table;
  std::vector<std::string> hex;
  std::optional<std::string> baseline;
  std::optional<std::int64_t> wire_index;
  bool snapshot = false;
};

int run_explain_command(const ExplainArguments& arguments) {
  if (arguments.snapshot && arguments.baseline)
    throw InputError("give --baseline or --snapshot, not both");
  if (arguments.wire_index && !arguments.snapshot)
    throw InputError("--wire-index goes with --snapshot");
  Packet packet{
      parse_table(arguments.table), {}, std::nullopt, arguments.snapshot, arguments.wire_index};
  try {
    if (arguments.baseline) packet.baseline = parse_pasted_hex(*arguments.baseline);
  } catch (const InputError& error) {
    throw InputError(std::string("--baseline: ") + error.what());
  }
  const bool from_input = arguments.hex.empty() || arguments.hex == std::vector<std::string>{"-"};
  if (from_input && input_is_terminal()) std::fputs("Paste the hex, then press Ctrl-D.\n", stderr);
  packet.bytes = parse_pasted_hex(from_input ? TextFile("-").rest(16 * kMaxPastedBytes)
                                             : join(arguments.hex, " "));
  if (packet.bytes.empty()) throw InputError("there is no hex to explain");

  const Explained explained = explain_packet(packet);
  print(explained.text);
  return explained.parsed ? 0 : 1;
}

}  // namespace

void add_explain_command(Command& program) {
  Command command =
      program.subcommand("explain", "Read a record, a delta or a snapshot, lane by lane",
                         R"(  posewire explain --table uniform:4 < record.hex
  posewire explain --table full --snapshot '67 00 00 00 0F 00')");
  const auto arguments = std::make_shared<ExplainArguments>();
  command.repeated("HEX", "", arguments->hex, "The bytes; without them, standard input is read");
  command.required("--table", "TABLE", arguments->table, "The table that they were written with");
  command.text("--baseline", "HEX", arguments->baseline, "They are a delta from this record");
  command.flag("--snapshot", arguments->snapshot, "They are a snapshot");
  command.integer("--wire-index", 0, UINT32_MAX, arguments->wire_index,
                  "The poses' wire index; without it, every entry is read as a pose");
  command.action([arguments] { return run_explain_command(*arguments); });
}

}  // namespace posewire::suite
