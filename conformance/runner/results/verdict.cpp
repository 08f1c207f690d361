#include "results/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

std::vector<std::string> parts_where(const Results& results, bool (*wanted)(const PartResult&)) {
  std::vector<std::string> names;
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    if (result.in_scope && wanted(result)) names.emplace_back(name_of(part));
  }
  return names;
}

std::vector<std::string> lacking_parts(const Results& results) {
  return parts_where(
      results, [](const PartResult& part) { return part.required && !part.missing_ops.empty(); });
}

// A decoder's or an encoder's, as `op`, and a rule that shows whether a receiver did its work.
struct CoreOperation {
  Op op;
  Rule shown_by;
};
constexpr auto kCoreOperations = std::to_array<CoreOperation>({{"unpack", "ROT-10"},
                                                               {"widen", "NAR-2"},
                                                               {"decode", "REC-4"},
                                                               {"delta_decode", "DEL-2"},
                                                               {"pack", "ROT-4"},
                                                               {"narrow", "NAR-2"},
                                                               {"encode", "REC-3"},
                                                               {"delta_encode", "DEL-1"}});

std::vector<std::string> operations_to_do(const Results& results, Role role) {
  std::vector<std::string> names;
  for (const auto& [op, shown_by] : kCoreOperations) {
    const PartResult& part = results.parts[index_of(part_of(op).value())];
    const bool is_shown = role == Role::decoder && part.through_receiver &&
                          (results.shard.is_partial() || results.tally_of(shown_by).cases > 0);
    if (op.role() == role && results.has_poses && !is_shown &&
        std::count(part.missing_ops.begin(), part.missing_ops.end(), op.name()) > 0)
      names.emplace_back(op.name());
  }
  return names;
}

// What --only named, less the advisory rules, which support no claim.
std::vector<std::string> named_where(const Results& results, bool was_judged) {
  std::vector<std::string> names;
  for (const std::string& name : results.only) {
    const std::optional<Rule> rule = Rule::find(name);
    const bool judged =
        rule ? results.tally_of(*rule).cases > 0
             : std::any_of(kParts.begin(), kParts.end(), [&](Part part) {
                 return name_of(part) == name && results.parts[index_of(part)].judged();
               });
    if (judged == was_judged && !(rule && rule->is_advisory())) names.push_back(name);
  }
  return names;
}

// Whether the run held all that a run at this lower level would.
bool judged_in_full(const Results& results, Level level) {
  const auto names_a_rule = [](const std::string& name) { return Rule::find(name).has_value(); };
  const auto has_cases = [&](const PartResult& part) {
    return part.levels[index_of(level)].cases > 0;
  };
  if (level == Level::behaviour && results.role != Role::both) return false;
  return !results.is_replay && results.live_peer.empty() && !results.shard.is_partial() &&
         what_is_lacking(results).empty() &&
         std::none_of(results.only.begin(), results.only.end(), names_a_rule) &&
         std::any_of(results.parts.begin(), results.parts.end(), has_cases);
}

std::string scope_of(const Results& results) {
  std::string scope = fmt::format("at level {}", name_of(results.level));
  if (!results.live_peer.empty())
    return fmt::format("{} as a live {}, as far as its datagrams show", scope, results.live_peer);
  if (results.role != Role::both)
    scope += results.role == Role::decoder ? " as a decoder" : " as an encoder";
  if (!results.layout.empty()) scope += " for " + results.layout;
  if (results.budget != kDefaultBudget && results.parts[index_of(Part::sender)].judged())
    scope += fmt::format(" with a budget of {} bytes", with_commas(results.budget));
  if (!results.only.empty())
    return scope + ", for " + join(named_where(results, true), ", ") + " only";
  if (results.is_replay) return scope;
  if (results.role != Role::both || !results.has_poses)
    return scope + ": " +
           join(parts_where(results, [](const PartResult& part) { return part.judged(); }), ", ");
  std::vector<std::string> checked = parts_where(results, [](const PartResult& part) {
    return !part.required && part.judged() && part.missing_ops.empty();
  });
  checked.insert(checked.begin(), "core");
  return scope + ": " + join(checked, ", ");
}

// For a role, whose verdict would otherwise be taken for more than it is.
std::string not_judged(const Results& results) {
  if (!results.live_peer.empty() && !results.not_judged.empty())
    return "; not judged: " + join(results.not_judged, ", ");
  if (results.role == Role::both && results.has_poses) return {};
  std::vector<std::string> names;
  if (results.role != Role::both) names = {results.role == Role::decoder ? "encoding" : "decoding"};
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    if (!result.in_scope) continue;
    if (!result.judged()) names.emplace_back(name_of(part));
    for (const std::string& op : result.missing_ops) {
      const bool is_shown =
          result.through_receiver && Op::find(op).value_or(Op("hello")).role() == Role::decoder;
      if (result.judged() && !is_shown) names.push_back('`' + op + '`');
    }
  }
  names.insert(names.end(), results.not_judged.begin(), results.not_judged.end());
  return names.empty() ? "" : "; not judged: " + join(names, ", ");
}

Verdict failing(const Results& results) {
  std::size_t broken = 0;
  Level lowest = Level::exact;
  for (const Failure& failure : results.failures) {
    if (mark_of(results, failure) != Mark::fail) continue;
    ++broken;
    lowest = std::min(lowest, failure.rule.level());
  }
  std::string detail = fmt::format("at level {}: {} broken, in {} of {}", name_of(results.level),
                                   counted(broken, "rule"), with_commas(results.total.failed),
                                   counted(results.total.cases, "case"));
  if (!results.ran_to_the_end()) {
    detail += results.stopped_early ? "; stopped at the first failure" : "; the run is incomplete";
    if (!results.cut_short.empty()) detail += ": " + results.cut_short;
  } else if (lowest != Level::behaviour && results.total.known == 0 &&
             judged_in_full(results, kLevels[index_of(lowest) - 1])) {
    detail += fmt::format("; nothing failed at {}", name_of(kLevels[index_of(lowest) - 1]));
  }
  if (results.is_replay) return {"disagrees", "ANSWERS DISAGREE", detail, 1, true};
  return {"fails", "DOES NOT CONFORM", detail, 1, true};
}

}  // namespace

std::string what_is_lacking(const Results& results) {
  if (const std::vector<std::string> parts = lacking_parts(results); !parts.empty())
    return "operations are still to do in: " + join(parts, ", ");
  const auto lacks = [&](Op op) {
    const std::vector<std::string>& missing =
        results.parts[index_of(part_of(op).value())].missing_ops;
    return std::count(missing.begin(), missing.end(), op.name()) > 0;
  };
  if (!results.has_poses && results.only.empty()) {
    if (lacks("lanes_decode") && lacks("mixed_receive"))
      return "with no poses in the registry, decoding needs lanes_decode or mixed_receive";
    if (lacks("lanes_encode")) return "with no poses in the registry, encoding needs lanes_encode";
  }
  const std::vector<std::string> ops = operations_to_do(results, results.role);
  if (ops.empty() || !results.only.empty()) return {};
  if (results.role == Role::encoder) return "an encoder still needs " + listed(ops, "and");
  return fmt::format("a decoder still needs {}, or a receiver that answers in floats",
                     listed(ops, "and"));
}

Verdict verdict_of(const Results& results) {
  const Tally& total = results.total;
  if (!results.could_not_run.empty())
    return {"could-not-run", "COULD NOT RUN", results.could_not_run, 2};
  if (results.interrupted) {
    return {"interrupted", "INCOMPLETE",
            fmt::format("interrupted after {}, of which {} failed", counted(total.cases, "case"),
                        with_commas(total.failed)),
            2};
  }
  if (total.failed > 0) return failing(results);
  if (!results.cut_short.empty()) return {"incomplete", "INCOMPLETE", results.cut_short, 1};
  if (const std::string lacking = what_is_lacking(results); !lacking.empty()) {
    return {
        "incomplete", "INCOMPLETE",
        lacking +
            (results.advice.empty() ? "" : ". For a verdict on what is there: " + results.advice),
        1};
  }
  if (!results.ran_to_the_end())
    return {"incomplete", "INCOMPLETE", "cases were skipped because the adapter kept breaking", 1};
  const auto stale = std::count_if(
      results.known_entries.begin(), results.known_entries.end(),
      [&](const KnownEntry& entry) { return staleness_of(results, entry) != Staleness::none; });
  if (stale > 0) {
    return {"stale-known-failures", "KNOWN FAILURES OUT OF DATE",
            fmt::format("remove or correct {}", counted(stale, "line")), 1};
  }
  if (results.shard.is_partial()) {
    return {"shard-passed", "SHARD PASSED",
            fmt::format(
                "{} of {}; for a verdict, merge all shards' --json files with `posewire report`",
                results.shard.index, results.shard.count),
            0};
  }
  const std::vector<std::string> unjudged = named_where(results, false);
  if (total.cases == 0 || (!unjudged.empty() && !results.is_replay)) {
    return {"incomplete", "INCOMPLETE",
            fmt::format("no case was judged at level {}{}{}", name_of(results.level),
                        unjudged.empty() ? "" : " for ", join(unjudged, ", ")),
            1};
  }
  if (total.known > 0) {
    return {"known-failures", "NO NEW FAILURES",
            fmt::format("but {} known to fail, so this is no claim of conformance",
                        counted(total.known, "case")),
            0};
  }
  if (!results.only.empty() && named_where(results, true).empty()) {
    return {"advisory", "ADVISORY ONLY", "an advisory rule fails no codec, and supports no claim",
            0};
  }
  if (results.is_replay) {
    return {"agrees", "ANSWERS AGREE",
            fmt::format("{} ({}); a replay is no claim of conformance", scope_of(results),
                        counted(total.cases, "answer")),
            0, true};
  }
  return {"conforms", "CONFORMS",
          fmt::format("{} ({}){}", scope_of(results), counted(total.cases, "case"),
                      not_judged(results)),
          0, true};
}

std::vector<std::string> options_for_a_verdict(const Results& results) {
  if (what_is_lacking(results).empty() || !results.only.empty()) return {};
  for (const Role role : {Role::decoder, Role::encoder}) {
    Results in_role = results;
    in_role.role = role;
    for (PartResult& part : in_role.parts) {
      part.required = false;
      std::erase_if(part.missing_ops, [&](const std::string& op) {
        return !Op::find(op).value_or(Op("hello")).serves(role);
      });
    }
    if (results.role == Role::both && what_is_lacking(in_role).empty())
      return {"--role", std::string(name_of(role))};
  }
  const std::vector<std::string> whole = parts_where(
      results, [](const PartResult& part) { return part.judged() && part.missing_ops.empty(); });
  const std::vector<std::string> judged =
      parts_where(results, [](const PartResult& part) { return part.judged(); });
  if (results.role == Role::both && !whole.empty()) return {"--only", join(whole, ",")};
  if (judged.empty()) return {};
  // What it has is half of some parts, so that is all that can be asked of it.
  const std::vector<std::string>& lacked =
      results
          .parts[index_of(*std::find_if(kParts.begin(), kParts.end(),
                                        [&](Part part) { return name_of(part) == judged[0]; }))]
          .missing_ops;
  const bool lacks_a_decoder = std::any_of(lacked.begin(), lacked.end(), [](const std::string& op) {
    return Op::find(op).value_or(Op("hello")).role() == Role::decoder;
  });
  const Role role = results.role != Role::both ? results.role
                    : lacks_a_decoder          ? Role::encoder
                                               : Role::decoder;
  return {"--role", std::string(name_of(role)), "--only",
          results.role == Role::both ? judged[0] : join(judged, ",")};
}

Staleness staleness_of(const Results& results, const KnownEntry& entry) {
  if (!results.ran_to_the_end()) return Staleness::none;
  if (!entry.exists) return Staleness::matches_nothing;
  // It may fail in another shard.
  return entry.ran && !entry.failed && !results.shard.is_partial() ? Staleness::now_passes
                                                                   : Staleness::none;
}

Mark mark_of(const Results& results, const Verdict& verdict) {
  return verdict.exit_status != 0 ? Mark::fail : results.total.known > 0 ? Mark::known : Mark::pass;
}

Mark mark_of(const Results& results, const Failure& failure) {
  if (failure.rule.is_advisory()) return Mark::note;
  return results.tally_of(failure.rule).failed > 0 ? Mark::fail : Mark::known;
}

void put_roots_first(Results& results) {
  std::map<Rule, Mark> marks;
  for (const Failure& failure : results.failures) marks[failure.rule] = mark_of(results, failure);
  const auto rank = [&](const Failure& failure) {
    const Rule root = failure.follows_from.value_or(failure.rule);
    // An adapter that breaks hides everything else.
    return std::tuple(marks[root], root != Rule("PRO-1"), root, failure.follows_from.has_value(),
                      failure.rule);
  };
  std::sort(results.failures.begin(), results.failures.end(),
            [&](const Failure& a, const Failure& b) { return rank(a) < rank(b); });
}

std::vector<FailureGroup> failure_groups(const Results& results) {
  std::vector<FailureGroup> groups;
  for (const Failure& failure : results.failures) {
    if (!groups.empty() && failure.follows_from == groups.back().lead->rule) {
      groups.back().consequences.push_back(&failure);
    } else {
      groups.push_back({&failure, {}});
    }
  }
  return groups;
}

}  // namespace posewire::suite
