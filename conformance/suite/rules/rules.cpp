#include "rules/rules.hpp"

#include <fmt/format.h>

#include <map>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 4> kNames = {"behaviour", "wire", "exact", "advisory"};
  return kNames[index_of(level)];
}

std::optional<Level> find_level(std::string_view name) {
  for (const Level level : kLevels) {
    if (name_of(level) == lower(name)) return level;
  }
  return std::nullopt;
}

std::optional<Role> find_role(std::string_view name) {
  for (const Role role : {Role::both, Role::decoder, Role::encoder}) {
    if (name_of(role) == lower(name)) return role;
  }
  return std::nullopt;
}

Role role_named(std::string_view typed) {
  if (const std::optional<Role> role = find_role(typed)) return *role;
  throw InputError("--role takes decoder, encoder or both, not " + in_quotes(typed));
}

const std::vector<Rule>& Rule::all() {
  static const std::vector<Rule> rules = [] {
    std::vector<Rule> list;
    for (Rule rule; rule.index_ < kRules; ++rule.index_) list.push_back(rule);
    return list;
  }();
  return rules;
}

std::optional<Rule> Rule::find(std::string_view id) {
  static const std::map<std::string, Rule> by_id = [] {
    std::map<std::string, Rule> rules;
    for (const Rule rule : all()) rules.emplace(lower(rule.id()), rule);
    return rules;
  }();
  const auto found = by_id.find(lower(id));
  return found == by_id.end() ? std::nullopt : std::optional(found->second);
}

std::string Rule::chapter_file() const { return fmt::format("spec/{}.md", info().chapter); }
std::string Rule::link() const { return chapter_file() + '#' + lower(id()); }

}  // namespace posewire::suite
