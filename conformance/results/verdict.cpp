#include "results/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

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

std::string scope_of(const Results& results) {
  std::string scope = fmt::format("at level {}", name_of(results.level));
  if (!results.only.empty()) return scope + ", for " + join(results.only, ", ") + " only";
  if (results.is_replay) return scope;
  std::vector<std::string> checked = parts_where(results, [](const PartResult& part) {
    return !part.required && part.judged() && part.missing_ops.empty();
  });
  checked.insert(checked.begin(), "core");
  return scope + ": " + join(checked, ", ");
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
  } else if (lowest != Level::behaviour && results.total.known == 0 && !results.is_replay) {
    detail += fmt::format("; nothing failed at {}", name_of(kLevels[index_of(lowest) - 1]));
  }
  if (results.is_replay) return {"disagrees", "ANSWERS DISAGREE", detail, 1};
  return {"fails", "DOES NOT CONFORM", detail, 1};
}

}  // namespace

Verdict verdict_of(const Results& results) {
  const Tally& total = results.total;
  if (results.interrupted) {
    return {"interrupted", "INCOMPLETE",
            fmt::format("interrupted after {}, of which {} failed", counted(total.cases, "case"),
                        with_commas(total.failed)),
            2};
  }
  if (total.failed > 0) return failing(results);
  if (const std::vector<std::string> lacking = lacking_parts(results); !lacking.empty()) {
    return {"incomplete", "INCOMPLETE",
            "operations are still to do in: " + join(lacking, ", ") +
                (results.only.empty() ? ". To check only what is there, use --only" : ""),
            1};
  }
  if (!results.ran_to_the_end())
    return {"incomplete", "INCOMPLETE", "cases were skipped because the adapter kept breaking", 1};
  if (const std::size_t stale = stale_known_entries(results).size(); stale > 0) {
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
  if (total.cases == 0)
    return {"incomplete", "INCOMPLETE", "no case was judged " + scope_of(results), 1};
  if (total.known > 0) {
    return {"known-failures", "NO NEW FAILURES",
            fmt::format("but {} known to fail, so this is no claim of conformance",
                        counted(total.known, "case")),
            0};
  }
  if (results.only.size() == 1 &&
      Rule::find(results.only[0]).value_or(Rule("PRO-1")).is_advisory()) {
    return {"advisory", "ADVISORY ONLY", "this rule fails no codec, and supports no claim", 0};
  }
  if (results.is_replay) {
    return {"agrees", "ANSWERS AGREE",
            fmt::format("{} ({}); a replay is no claim of conformance", scope_of(results),
                        counted(total.cases, "answer")),
            0};
  }
  return {"conforms", "CONFORMS",
          fmt::format("{} ({})", scope_of(results), counted(total.cases, "case")), 0};
}

std::vector<std::string> stale_known_entries(const Results& results) {
  // An entry may fail in a part of the run that this is not.
  const bool saw_everything = results.ran_to_the_end() && !results.shard.is_partial();
  std::vector<std::string> lines;
  for (const KnownEntry& entry : results.known_entries) {
    const std::string name =
        fmt::format("{}: {}", printable(entry.place), in_quotes(entry.pattern));
    if (!entry.exists && results.ran_to_the_end())
      lines.push_back(name + " matches no rule and no case");
    if (entry.ran && !entry.failed && saw_everything) lines.push_back(name + " now passes");
  }
  return lines;
}

Cell cell_of(const Tally& tally, bool advisory) {
  const auto share = [&](std::string_view word, std::uint64_t part) {
    return fmt::format("{} {}/{}", word, with_commas(part), with_commas(tally.cases));
  };
  if (tally.failed > 0)
    return advisory ? Cell{Mark::note, share("missed", tally.failed)}
                    : Cell{Mark::fail, share("FAIL", tally.failed)};
  if (tally.known > 0) return {Mark::known, share("known", tally.known)};
  if (tally.cases == 0) return {Mark::none, "-"};
  return {Mark::pass, "ok " + with_commas(tally.cases)};
}

std::string remark_on(const Results& results, const PartResult& part) {
  if (!part.in_scope) return "left out by --only";
  if (!part.missing_ops.empty()) {
    return fmt::format("{}{}: {}", part.partly_offered ? "partly offered, " : "not offered, ",
                       part.required ? "still to do" : "optional", join(part.missing_ops, ", "));
  }
  if (part.skipped > 0)
    return counted(part.skipped, "case") + " skipped: the adapter kept breaking";
  if (part.judged()) return results.interrupted || results.stopped_early ? "may be unfinished" : "";
  if (!results.ran_to_the_end()) return "not reached";
  if (results.shard.is_partial()) return "nothing in this shard";
  return results.is_replay ? "not in the recording" : "nothing to check at this level";
}

std::string settings_of(const Results& results) {
  std::string text = fmt::format("level {}", name_of(results.level));
  if (!results.is_replay)
    text += fmt::format(", seed {}, {} a property", results.seed,
                        counted(results.cases_per_property, "case"));
  if (results.shard.is_partial())
    text += fmt::format(", shard {}/{}", results.shard.index, results.shard.count);
  return text;
}

std::string exhaustive_summary(const ExhaustiveTally& tally) {
  std::string text = fmt::format("exhaustive: {} swept, {}", counted(tally.swept, "input"),
                                 counted(tally.tables, "table"));
  if (tally.sampled > 0)
    text +=
        fmt::format("; pack and unpack were only sampled, on {}", counted(tally.sampled, "input"));
  return text;
}

Mark mark_of(const Results& results, const Failure& failure) {
  if (failure.rule.is_advisory()) return Mark::note;
  return results.tally_of(failure.rule).failed > 0 ? Mark::fail : Mark::known;
}

std::string_view label_of(Mark mark) {
  return mark == Mark::fail ? "FAIL" : mark == Mark::known ? "KNOWN" : "NOTE";
}

std::vector<FailureGroup> failure_groups(const Results& results) {
  // Random snapshots have long varints and trailing bytes beside whatever else is wrong with them.
  const auto is_bystander = [&](const Failure& failure) {
    const Tally tally = results.tally_of(failure.rule);
    return (failure.rule == Rule("BIT-3") || failure.rule == Rule("BIT-6")) &&
           2 * tally.failed < tally.cases;
  };
  std::vector<FailureGroup> groups;
  for (const Failure& failure : results.failures) {
    const auto same = std::find_if(groups.begin(), groups.end(), [&](const FailureGroup& group) {
      return failure.cause && group.lead->cause == failure.cause &&
             mark_of(results, *group.lead) == mark_of(results, failure);
    });
    if (same == groups.end()) {
      groups.push_back({&failure, {}});
    } else if (const auto root = results.causes[*failure.cause].rule;
               root == failure.rule || (root != same->lead->rule && is_bystander(*same->lead))) {
      same->consequences.insert(same->consequences.begin(), std::exchange(same->lead, &failure));
    } else {
      same->consequences.push_back(&failure);
    }
  }
  const auto rank = [&](const FailureGroup& group) {
    const Failure& lead = *group.lead;
    return std::tuple(mark_of(results, lead), lead.rule != Rule("PRO-1"),
                      lead.cause.value_or(SIZE_MAX), is_bystander(lead));
  };
  std::stable_sort(groups.begin(), groups.end(),
                   [&](const FailureGroup& a, const FailureGroup& b) { return rank(a) < rank(b); });
  return groups;
}

std::vector<std::string> failure_lines(const Results& results, const FailureGroup& group,
                                       std::size_t request_limit) {
  const Failure& failure = *group.lead;
  const Example& example = failure.example;
  const Tally tally = results.tally_of(failure.rule);
  std::vector<std::string> lines = {
      fmt::format("{} of {}; smallest: {}", with_commas(tally.failed + tally.known),
                  counted(tally.cases, "case"), example.account.where)};
  lines.insert(lines.end(), example.account.lines.begin(), example.account.lines.end());
  if (example.depends_on_earlier_requests) {
    lines.emplace_back("this depends on earlier requests: the last one alone does not show it");
  }
  if (failure.cause) lines.push_back("likely cause: " + results.causes[*failure.cause].text);
  std::vector<std::string> others;
  for (const Failure* other : group.consequences) others.emplace_back(other->rule.id());
  if (!others.empty()) lines.push_back("it also explains the failures of " + join(others, ", "));

  lines.push_back("case:     " + example.case_id);
  if (!example.requests.empty()) {
    const std::string& request = example.requests.back();
    if (example.requests.size() > 1)
      lines.push_back(fmt::format("after:    {} (--json has them)",
                                  counted(example.requests.size() - 1, "earlier request")));
    lines.push_back("request:  " +
                    (request.size() <= request_limit
                         ? request
                         : excerpt(request, request_limit / 4) + " (--json has all of it)"));
  }
  if (!example.again.empty()) lines.push_back("again:    " + example.again);
  for (std::string& line : lines) line = printable(line);
  return lines;
}

}  // namespace posewire::suite
