#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "rules/rules.hpp"

namespace posewire::suite {

// What --level and --only select.
class Scope {
 public:
  Scope() : Scope(Level::exact, {}) {}
  // Throws InputError for a name that is no part or rule, or a rule that this level cannot check.
  Scope(Level level, const std::vector<std::string>& only);

  Level level() const { return level_; }
  const std::vector<std::string>& only() const { return only_; }

  bool runs(Part part) const { return run_parts_.test(index_of(part)); }
  // Whether the run is incomplete without all of the part's operations.
  bool requires_part(Part part) const { return required_parts_.test(index_of(part)); }
  bool counts(Part part, Rule rule) const { return counted_[index_of(part)].test(rule.index()); }

 private:
  void add_part(Part part, bool required);
  void add_rule(Rule rule);

  Level level_;
  std::vector<std::string> only_;
  std::bitset<kParts.size()> run_parts_;
  std::bitset<kParts.size()> required_parts_;
  std::array<RuleSet, kParts.size()> counted_;
};

}  // namespace posewire::suite
