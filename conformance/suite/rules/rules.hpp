#pragma once

#include <bitset>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "rules/rule_table.hpp"

namespace posewire::suite {

inline constexpr std::array kLevels = {Level::behaviour, Level::wire, Level::exact,
                                       Level::advisory};
inline constexpr std::size_t kRules = rule_table::kRows.size();

std::string_view name_of(Level level);
std::optional<Level> find_level(std::string_view name);
std::optional<Role> find_role(std::string_view name);
Role role_named(std::string_view typed);  // throws InputError

class Rule {
 public:
  // An id that is not in the table does not compile.
  consteval Rule(const char* id) {
    while (rule_table::kRows.at(index_).id != id) ++index_;
  }
  static const std::vector<Rule>& all();
  static std::optional<Rule> find(std::string_view id);  // in any letter case

  std::size_t index() const { return index_; }
  std::string_view id() const { return info().id; }
  Level level() const { return info().level; }
  std::string_view sentence() const { return info().sentence; }
  std::string chapter_file() const;  // "spec/narrowing.md"
  std::string link() const;          // "spec/narrowing.md#nar-3"

  // Through an adapter.
  bool observable() const { return (info().parts & rule_table::kEveryPart) != 0; }
  bool shows_in(Part part) const { return (info().parts & rule_table::in(part)) != 0; }
  bool is_of_the_protocol() const { return info().chapter == "adapter-protocol"; }
  // It asks only for an answer, not for a right one.
  bool is_about_the_adapter() const { return info().parts == rule_table::kEveryPart; }
  bool is_advisory() const { return level() == Level::advisory; }
  // Advisory rules are about bytes on the wire, so they start at that level.
  bool applies_at(Level checked) const {
    return (is_advisory() ? Level::wire : level()) <= checked;
  }

  auto operator<=>(const Rule&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm

 private:
  Rule() = default;
  const RuleInfo& info() const { return rule_table::kRows[index_]; }

  std::size_t index_ = 0;
};

using RuleSet = std::bitset<kRules>;

}  // namespace posewire::suite
