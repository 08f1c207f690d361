#include "cli/options.hpp"
#include "inspect/rule_text.hpp"

namespace posewire::suite {

void add_rules_command(Command& program) {
  Command command = program.subcommand("rules", "List the rules, or show one with its reason",
                                       "  posewire rules\n  posewire rules NAR-3");
  const auto rule = std::make_shared<std::optional<std::string>>();
  command.text("RULE", "", *rule, "A rule's id");
  command.action([rule] {
    print(*rule ? rule_text(**rule) : rule_list());
    return 0;
  });
}

}  // namespace posewire::suite
