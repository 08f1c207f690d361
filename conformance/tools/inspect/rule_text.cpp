#include "inspect/rule_text.hpp"

#include <fmt/format.h>

#include "rules/rules.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

std::string rule_list() {
  std::string text;
  for (const Rule rule : Rule::all())
    text += fmt::format("{:<7} {:<10} {}\n", rule.id(), name_of(rule.level()), rule.sentence());
  return text;
}

std::string rule_text(std::string_view id) {
  const std::optional<Rule> rule = Rule::find(trim(id));
  if (!rule) {
    std::vector<std::string> ids;
    for (const Rule each : Rule::all()) ids.emplace_back(each.id());
    throw InputError(fmt::format("there is no rule {}{}", in_quotes(id), suggestion(id, ids)));
  }
  std::string_view section = embedded(rule->chapter_file());
  section.remove_prefix(section.find(fmt::format("### {}\n", rule->id())));
  section.remove_prefix(section.find("\n\n"));
  section = section.substr(0, section.find("\n\n", section.find("*Why:*")));
  return fmt::format("{} ({})  {}{}\n\n{}\n", rule->id(), name_of(rule->level()), rule->sentence(),
                     trim(section).empty() ? "" : section, rule->link());
}

}  // namespace posewire::suite
