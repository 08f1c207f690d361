#include "report/wording.hpp"

#include <fmt/format.h>

#include "support/escape.hpp"
#include "support/text.hpp"

#include <utility>

namespace posewire::suite {

std::vector<std::string> stale_known_entries(const Results& results) {
  std::vector<std::string> lines;
  for (const KnownEntry& entry : results.known_entries) {
    const Staleness staleness = staleness_of(results, entry);
    if (staleness == Staleness::none) continue;
    lines.push_back(fmt::format(
        "{}: {} {}", printable(entry.place), in_quotes(entry.pattern),
        staleness == Staleness::now_passes ? "now passes" : "matches no rule and no case"));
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
  if (part.through_receiver && part.judged() && !part.required) return "through its receiver";
  if (!part.missing_ops.empty()) {
    return fmt::format("{}{}: {}", part.partly_offered ? "partly offered, " : "not offered, ",
                       part.required ? "still to do" : "optional", join(part.missing_ops, ", "));
  }
  if (part.skipped > 0)
    return counted(part.skipped, "case") + " skipped: the adapter kept breaking";
  if (part.judged()) return results.interrupted || results.stopped_early ? "may be unfinished" : "";
  if (!results.ran_to_the_end()) return "not reached";
  if (!results.live_peer.empty()) return "not judged";
  if (results.shard.is_partial()) return "nothing in this shard";
  return results.is_replay        ? "not in the recording"
         : results.layout.empty() ? "nothing to check at this level"
                                  : "nothing to check in this layout";
}

std::string settings_of(const Results& results) {
  if (!results.could_not_run.empty()) return "not run";
  std::string text = fmt::format("level {}", name_of(results.level));
  if (results.role != Role::both) text += fmt::format(", role {}", name_of(results.role));
  if (!results.layout.empty()) text += ", " + printable(results.layout);
  if (!results.is_replay && results.live_peer.empty())
    text += fmt::format(", seed {}, {} a property", results.seed,
                        counted(results.cases_per_property, "case"));
  if (results.budget != kDefaultBudget)
    text += fmt::format(", a budget of {} bytes", with_commas(results.budget));
  if (results.shard.is_partial())
    text += fmt::format(", shard {}/{}", results.shard.index, results.shard.count);
  return text;
}

std::string exhaustive_summary(const ExhaustiveTally& tally) {
  std::string text = fmt::format("exhaustive: {} swept, {}", counted(tally.swept, "input"),
                                 counted(tally.tables, "table"));
  if (tally.sampled > 0)
    text += fmt::format("; functions of floats were only sampled, on {}",
                        counted(tally.sampled, "input"));
  return text;
}

std::string_view label_of(Mark mark) {
  return mark == Mark::fail ? "FAIL" : mark == Mark::known ? "KNOWN" : "NOTE";
}

std::vector<std::string> failure_lines(const Results& results, const FailureGroup& group,
                                       std::size_t request_limit, bool with_cause) {
  const Failure& failure = *group.lead;
  const Example& example = failure.example;
  const Tally tally = results.tally_of(failure.rule);
  std::vector<std::string> lines = {
      fmt::format("{} of {}; smallest: {}", with_commas(tally.failed + tally.known),
                  counted(tally.cases, "case"), example.message.where)};
  if (!results.live_peer.empty()) lines = {example.message.where};
  lines.insert(lines.end(), example.story.begin(), example.story.end());
  lines.insert(lines.end(), example.message.lines.begin(), example.message.lines.end());
  if (example.repeats == Repeats::after_earlier_requests)
    lines.emplace_back("this depends on earlier requests: the codec keeps state between them");
  if (failure.follows_from)
    lines.push_back(fmt::format("it follows from the failure of {}: fix that first",
                                failure.follows_from->id()));
  std::string label = "pattern: ";
  for (const std::string_view clause : split(failure.pattern, ";"))
    lines.push_back(std::exchange(label, std::string(label.size(), ' ')) +
                    std::string(trim(clause)));
  if (failure.cause && with_cause)
    lines.push_back("likely cause: " + results.causes[*failure.cause].text);
  std::vector<std::string> others;
  for (const Failure* other : group.consequences) others.emplace_back(other->rule.id());
  if (!others.empty()) lines.push_back("these fail only as a result: " + join(others, ", "));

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
