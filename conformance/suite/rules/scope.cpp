#include "rules/scope.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

[[noreturn]] void reject_name(const std::string& name) {
  std::vector<std::string> known;
  known.reserve(kParts.size());
  for (const Part part : kParts) {
    if (part != Part::transport) known.emplace_back(name_of(part));
  }
  const std::string parts = join(known, ", ");
  for (const Rule rule : Rule::all()) known.emplace_back(rule.id());
  std::string hint = suggestion(name, known);
  if (const std::optional<Op> op = Op::find(lower(name)); op && !op->part_name().empty())
    hint = fmt::format("; did you mean {}?", op->part_name());
  throw InputError(
      fmt::format("--only: {} is no part or rule{}\n  parts: {}; `posewire rules` lists the rules",
                  in_quotes(name), hint, parts));
}

}  // namespace

Scope::Scope(Level level, const std::vector<std::string>& only, Role role, GameLayout layout)
    : level_(level), role_(role), layout_(std::move(layout)) {
  if (level == Level::behaviour && role != Role::both) {
    throw InputError(
        "--level behaviour feeds a codec its own output, so it needs both directions; "
        "with --role, use --level wire or exact");
  }
  for (const Part part : kParts) {
    if (only.empty() && part != Part::transport) add_part(part, is_core(part));
  }
  for (const std::string& typed : only) {
    const std::string name(trim(typed));
    const auto part = std::find_if(kParts.begin(), kParts.end(),
                                   [&](Part each) { return name_of(each) == lower(name); });
    if (part != kParts.end()) {
      if (*part == Part::transport)
        throw InputError("--only: `posewire live` checks the transport");
      if (level == Level::behaviour && !has_behaviour(*part)) {
        throw InputError(fmt::format("--only: {} has no rules at level behaviour", name_of(*part)));
      }
      add_part(*part, true);
      only_.emplace_back(name_of(*part));
    } else if (const std::optional<Rule> rule = Rule::find(name)) {
      add_rule(*rule);
      only_.emplace_back(rule->id());
    } else {
      reject_name(name);
    }
    if (std::count(only_.begin(), only_.end(), only_.back()) > 1) only_.pop_back();
  }
  // One direction is half of each part, and a layout may have no poses. The verdict looks at
  // what was judged instead.
  if (role != Role::both || !layout_.has_poses()) required_.reset();
}

Scope Scope::of_a_live_peer(Part snapshots) {
  Scope scope(Level::wire, {std::string(name_of(snapshots))});
  scope.only_.clear();
  scope.required_.reset();
  scope.add_part(Part::transport, false);
  return scope;
}

void Scope::adapt_to(const OpSet& offered) {
  const auto has = [&](Op op) { return offered.test(op.index()); };
  through_receiver_.reset();
  for (const Op op : Op::all()) {
    const bool can_show = has("mixed_receive") ? is_inside_mixed_snapshots(op)
                                               : has("receive") && is_inside_pose_snapshots(op);
    if (can_show && !has(op) && level_ >= Level::wire)
      through_receiver_.set(index_of(part_of(op).value()));
  }
}

void Scope::add_part(Part part, bool required) {
  if (required) required_.set(index_of(part));
  for (const Rule rule : Rule::all()) {
    if (rule.applies_at(level_)) selected_[index_of(part)].set(rule.index());
  }
}

void Scope::add_rule(Rule rule) {
  if (!rule.observable()) {
    throw InputError(
        fmt::format("--only: no operation can show {} on its own; see {}", rule.id(), rule.link()));
  }
  if (!rule.applies_at(level_)) {
    throw InputError(
        fmt::format("--only: {} is not checked at level {}", rule.id(), name_of(level_)));
  }
  const auto parts =
      std::count_if(kParts.begin(), kParts.end(), [&](Part part) { return rule.shows_in(part); });
  for (const Part part : kParts) {
    if (!rule.shows_in(part)) continue;
    selected_[index_of(part)].set(rule.index());
    if (parts == 1 || is_core(part)) required_.set(index_of(part));
  }
  named_.set(rule.index());
}

bool Scope::selects_everywhere(Rule rule) const {
  return std::all_of(kParts.begin(), kParts.end(),
                     [&](Part part) { return !rule.shows_in(part) || selects(part, rule); });
}

bool Scope::compares(Part asked) const {
  if (level_ == Level::behaviour) return asked == Part::table && runs(asked);  // it holds no words
  const bool is_a_receiver = asked == Part::receiver || asked == Part::mixed;
  return std::any_of(kParts.begin(), kParts.end(), [&](Part part) {
    return runs(part) && (serves(asked, part) || (is_a_receiver && is_through_receiver(part)));
  });
}

Part Scope::part_for(Part asked, Rule rule) const {
  std::optional<Part> first;
  for (const Part part : kParts) {
    if (!serves(asked, part) || !rule.shows_in(part)) continue;
    if (runs(part)) return part;
    if (!first) first = part;
  }
  if (first) return *first;
  // A decoder's answer in floats, or a receiver's, can show the rule of an earlier chapter.
  const auto own =
      std::find_if(kParts.begin(), kParts.end(), [&](Part part) { return rule.shows_in(part); });
  return own != kParts.end() && runs(*own) ? *own : asked;
}

}  // namespace posewire::suite
