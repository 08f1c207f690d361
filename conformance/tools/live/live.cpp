#include "live/live.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace posewire::suite {

void LiveFindings::pass(const std::string& id, Rule rule) {
  cases.push_back({id, Part::transport});
  cases.back().judgement.cover(rule);
}

void LiveFindings::fail(const std::string& id, Rule rule, Message message) {
  pass(id, rule);
  cases.back().judgement.fail(rule, std::move(message));
  broken.set(rule.index());
}

void LiveFindings::judge(const std::string& id, Rule rule, const std::string& problem) {
  problem.empty() ? pass(id, rule) : fail(id, rule, {problem});
}

void LiveFindings::skip(const std::string& id, Rule rule, const std::string& reason) {
  cases.push_back({.id = id, .part = Part::transport, .skipped = true});
  skipped_[reason].push_back(id);
  partly_judged_.set(rule.index());
}

void LiveFindings::finish() {
  RuleSet covered;
  for (const JudgedCase& each : cases) covered |= each.judgement.covered();
  for (const Rule rule : Rule::all()) {
    if (!partly_judged_.test(rule.index()) || broke(rule)) continue;
    not_judged.push_back(
        fmt::format("{}{}", covered.test(rule.index()) ? "part of " : "", rule.id()));
  }
  for (const auto& [reason, ids] : skipped_) {
    notes.push_back(fmt::format("not judged, since {}: {}", reason,
                                ids.size() > 5 ? counted(ids.size(), "probe") : join(ids, ", ")));
  }
}

}  // namespace posewire::suite
