#include "rules/rules.hpp"

#include <fmt/format.h>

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

std::vector<Rule> Rule::all() {
  std::vector<Rule> rules;
  for (Rule rule; rule.index_ < kRules; ++rule.index_) rules.push_back(rule);
  return rules;
}

std::optional<Rule> Rule::find(std::string_view id) {
  const std::string wanted = lower(id);
  for (const Rule rule : all()) {
    if (lower(rule.id()) == wanted) return rule;
  }
  return std::nullopt;
}

std::string Rule::chapter_file() const { return fmt::format("spec/{}.md", info().chapter); }
std::string Rule::link() const { return chapter_file() + '#' + lower(id()); }

}  // namespace posewire::suite
