#pragma once

#include <string>
#include <vector>

#include "rules/game_layout.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

// What --level, --only, --role and the layout select. A rule selects the cases that test it, and
// such a case fails if it is answered wrongly, whichever rule takes the blame.
class Scope {
 public:
  Scope() : Scope(Level::exact, {}) {}
  // Throws InputError for a name that is no part or rule, or a rule that this level cannot check.
  Scope(Level level, const std::vector<std::string>& only, Role role = Role::both,
        GameLayout layout = {});
  // The transport, and the receiver or the sender.
  static Scope of_a_live_peer(Part snapshots);

  // A part whose decoder the codec lacks is then judged through its receiver, if it has one.
  void adapt_to(const OpSet& offered);
  bool is_through_receiver(Part part) const { return through_receiver_.test(index_of(part)); }

  Level level() const { return level_; }
  const std::vector<std::string>& only() const { return only_; }
  Role role() const { return role_; }
  const GameLayout& layout() const { return layout_; }

  bool runs(Part part) const { return selected_[index_of(part)].any(); }
  // Whether the run is incomplete without all of the part's operations.
  bool requires_part(Part part) const { return required_.test(index_of(part)); }
  bool names(Rule rule) const { return named_.test(rule.index()); }
  bool selects(Part part, Rule rule) const { return selected_[index_of(part)].test(rule.index()); }
  bool selects_everywhere(Rule rule) const;
  // Whether answers to that part's operations are compared with the reference's.
  bool compares(Part asked) const;

  // The part in which a rule counts, for a case that asked about a part.
  Part part_for(Part asked, Rule rule) const;

 private:
  void add_part(Part part, bool required);
  void add_rule(Rule rule);

  Level level_;
  std::vector<std::string> only_;
  Role role_;
  GameLayout layout_;
  PartSet through_receiver_;
  PartSet required_;
  RuleSet named_;
  std::array<RuleSet, kParts.size()> selected_;
};

}  // namespace posewire::suite
