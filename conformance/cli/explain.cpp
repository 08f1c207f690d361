#include "inspect/explain.hpp"

#include <algorithm>

#include "cli/options.hpp"
#include "inspect/pasted_hex.hpp"
#include "platform/console.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

struct ExplainArguments {
  std::optional<std::string> table;
  std::optional<std::string> registry;
  std::vector<std::string> hex;
  std::optional<std::string> baseline;
  std::optional<std::int64_t> wire_index;
  bool snapshot = false;
};

Bytes bytes_to_explain(const std::vector<std::string>& hex) {
  const bool from_input = hex.empty() || hex == std::vector<std::string>{"-"};
  if (from_input && input_is_terminal()) std::fputs("Paste the hex, then press Ctrl-D.\n", stderr);
  Bytes bytes =
      parse_pasted_hex(from_input ? TextFile("-").rest(16 * kMaxPastedBytes) : join(hex, " "));
  if (bytes.empty()) throw InputError("there is no hex to explain");
  return bytes;
}

Explained explain_with_registry(const ExplainArguments& arguments, const std::string& registry) {
  if (arguments.baseline || arguments.wire_index)
    throw InputError("--registry reads a snapshot, and takes neither --baseline nor --wire-index");
  const GameTypes types = read_game_types(TextFile(registry));
  if (arguments.table) {
    const std::string name = type_name(parse_table(*arguments.table));
    if (std::ranges::count(types.by_index, name, &GameType::name) == 0)
      throw InputError("the registry lacks " + name + ", which --table names; leave --table out");
  }
  return explain_snapshot(types, bytes_to_explain(arguments.hex));
}

Explained explain_with_table(const ExplainArguments& arguments) {
  if (!arguments.table) throw InputError("--table is required, or else --registry");
  if (arguments.snapshot && arguments.baseline)
    throw InputError("give --baseline or --snapshot, not both");
  if (arguments.wire_index && !arguments.snapshot)
    throw InputError("--wire-index goes with --snapshot");
  Packet packet{
      parse_table(*arguments.table), {}, std::nullopt, arguments.snapshot, arguments.wire_index};
  try {
    if (arguments.baseline) packet.baseline = parse_pasted_hex(*arguments.baseline);
  } catch (const InputError& error) {
    throw InputError(std::string("--baseline: ") + error.what());
  }
  packet.bytes = bytes_to_explain(arguments.hex);
  return explain_packet(packet);
}

int run_explain_command(const ExplainArguments& arguments) {
  const Explained explained = arguments.registry
                                  ? explain_with_registry(arguments, *arguments.registry)
                                  : explain_with_table(arguments);
  print(explained.text);
  return explained.parsed && !explained.doubted ? 0 : 1;
}

}  // namespace

void add_explain_command(Command& program) {
  Command command =
      program.subcommand("explain", "Read a record, a delta or a snapshot, lane by lane",
                         R"(  posewire explain --table uniform:4 < record.hex
  posewire explain --table full --snapshot '67 00 00 00 0F 00'
  posewire explain --registry types.txt < snapshot.hex)");
  const auto arguments = std::make_shared<ExplainArguments>();
  command.repeated("HEX", "", arguments->hex, "The bytes; without them, standard input is read");
  command.text("--table", "TABLE", arguments->table, "The table that they were written with");
  command.text("--registry", "FILE", arguments->registry,
               "They are a snapshot of the types in this file, as for `trace`");
  command.text("--baseline", "HEX", arguments->baseline, "They are a delta from this record");
  command.flag("--snapshot", arguments->snapshot, "They are a snapshot");
  command.integer("--wire-index", 0, UINT32_MAX, arguments->wire_index,
                  "The poses' wire index; without it, every entry is read as a pose");
  command.action([arguments] { return run_explain_command(*arguments); });
}

}  // namespace posewire::suite
