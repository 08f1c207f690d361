#include <utility>

#include "cli/options.hpp"
#include "inspect/table_facts.hpp"
#include "motion/clip.hpp"
#include "platform/console.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

struct TableArguments {
  std::vector<std::string> tables;
  std::vector<std::string> other_types;
  std::optional<double> rate;
  std::optional<std::string> json;
  Outputs outputs;
};

bool is_table(const std::string& text) {
  try {
    parse_table(text);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

int run_table_command(TableArguments& arguments) {
  // The file is optional, so in `--json full` what follows is the table.
  if (arguments.json && is_table(*arguments.json))
    arguments.tables.insert(arguments.tables.begin(), std::exchange(*arguments.json, ""));
  if (arguments.tables.empty() || arguments.tables.size() > 2)
    throw InputError("give one table, or two to compare");
  TableQuestion question{{}, arguments.other_types};
  question.rate = arguments.rate.value_or(question.rate);
  for (const std::string& table : arguments.tables) question.tables.push_back(parse_table(table));

  if (arguments.json == "") arguments.json = "-";
  Outputs& outputs = arguments.outputs;
  if (OutputFile* const json = outputs.open(arguments.json, {}))
    json->write(table_facts_json(question));
  outputs.commit();
  if (!outputs.has_standard_output()) print(table_facts_text(question, output_takes_colour()));
  return 0;
}

}  // namespace

void add_table_command(Command& program) {
  Command command =
      program.subcommand("table", "Show what a table costs, or whether two can connect",
                         R"(  posewire table 10x4,8x4,6x16 --rate 30
  posewire table full uniform:6 --with Game.Health)");
  const auto arguments = std::make_shared<TableArguments>();
  command.repeated(
      "TABLE", "", arguments->tables,
      "full, uniform:6, a list such as 10,10,8 or 10x4,8x4,6x16, a suffix or a type name");
  command.real("--rate", "HZ", kMinRate, kMaxRate, arguments->rate, "Records a second (20)");
  command.repeated("--with", "NAME", arguments->other_types, "Another type in the registry");
  command.text_or_flag("--json", "[FILE]", arguments->json,
                       "Write JSON, to standard output if there is no FILE");
  arguments->outputs.add_to(command);
  command.action([arguments] { return run_table_command(*arguments); });
}

}  // namespace posewire::suite
