#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "protocol/message.hpp"
#include "rules/rules.hpp"

namespace posewire::suite {

// One field of a picture of the bits.
struct FieldPicture {
  std::string name;
  int bits = 0;
  Word expected = 0;
  Word got = 0;
};

// What went wrong, in words.
struct Message {
  std::string where;  // the input, in short: "width 9, lane value 0x00000000"
  std::vector<std::string> lines;
  std::vector<FieldPicture> picture;
  // These two say where in a script.
  std::optional<std::size_t> step;
  std::optional<Entity> entity;
};

struct Finding {
  Rule rule;
  Message message;
  // A part of the request that should fail on its own, such as one word of many.
  std::optional<Request> smaller;
  // Which of its case's exchanges shows it, if one does alone.
  std::optional<std::size_t> exchange;
};

// Which rules one case put to the test, and the first finding against each.
class Judgement {
 public:
  void cover(Rule rule) { covered_.set(rule.index()); }
  void cover(std::initializer_list<Rule> rules) {
    for (const Rule rule : rules) cover(rule);
  }
  void cover_if(bool reached, Rule rule) {
    if (reached) cover(rule);
  }
  void cover(const RuleSet& rules) { covered_ |= rules; }
  // For a case that went wrong: rules that it was to test, whether or not it came to that.
  void put_at_stake(const RuleSet& rules) { at_stake_ |= rules; }
  void put_at_stake(Rule rule) { at_stake_.set(rule.index()); }

  void add(Finding finding) {
    if (broke(finding.rule)) return;
    cover(finding.rule);
    broken_.set(finding.rule.index());
    findings_.push_back(std::move(finding));
  }
  void fail(Rule rule, Message message) { add({rule, std::move(message), std::nullopt}); }

  // A receiver was not fed after a refusal, though the request went on.
  bool stopped_at_a_refusal = false;

  bool broke(Rule rule) const { return broken_.test(rule.index()); }
  bool fails_at(Level level) const {
    for (const Finding& finding : findings_) {
      if (finding.rule.applies_at(level) && !finding.rule.is_advisory()) return true;
    }
    return false;
  }
  const RuleSet& covered() const { return covered_; }
  const RuleSet& at_stake() const { return at_stake_; }
  const RuleSet& broken() const { return broken_; }
  const std::vector<Finding>& findings() const { return findings_; }

 private:
  RuleSet covered_;
  RuleSet at_stake_;
  RuleSet broken_;
  std::vector<Finding> findings_;
};

}  // namespace posewire::suite
