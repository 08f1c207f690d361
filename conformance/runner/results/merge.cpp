#include "results/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/verdict.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

void require_one_run(const Results& first, const Results& other) {
  const auto require = [&](bool same, std::string_view what) {
    if (same) return;
    throw InputError(fmt::format("shards {} and {} are not of one run: they differ in {}",
                                 first.shard.index, other.shard.index, what));
  };
  require(first.shard.count == other.shard.count, "the number of shards");
  require(first.codec_name == other.codec_name && first.codec_version == other.codec_version,
          "the codec's name or version");
  require(
      first.suite_version == other.suite_version && first.vectors_digest == other.vectors_digest,
      "posewire's version");
  require(
      first.level == other.level && first.only == other.only && first.is_replay == other.is_replay,
      "--level or --only");
  require(first.seed == other.seed && first.cases_per_property == other.cases_per_property,
          "--seed or --cases");
  require(first.source == other.source,
          fmt::format("the adapter's command: {} and {}", in_quotes(first.source),
                      in_quotes(other.source)));
  require(first.role == other.role && first.layout == other.layout,
          "--role, --table or --registry");
  require(first.budget == other.budget, "--budget");
  require(first.exhaustive.has_value() == other.exhaustive.has_value(), "--exhaustive");
  require(
      std::equal(first.known_entries.begin(), first.known_entries.end(),
                 other.known_entries.begin(), other.known_entries.end(),
                 [](const KnownEntry& a, const KnownEntry& b) { return a.pattern == b.pattern; }),
      "--known-failures");
  require(std::equal(first.parts.begin(), first.parts.end(), other.parts.begin(),
                     [](const PartResult& a, const PartResult& b) {
                       return a.missing_ops == b.missing_ops;
                     }),
          "the operations offered");
}

void require_each_shard_once(const std::vector<Results>& shards) {
  const int count = shards.front().shard.count;
  std::vector<bool> given(count + 1);
  for (const Results& each : shards) {
    if (given[each.shard.index])
      throw InputError(fmt::format("shard {} of {} is given twice", each.shard.index, count));
    given[each.shard.index] = true;
  }
  std::vector<std::string> missing;
  for (int index = 1; index <= count; ++index) {
    if (!given[index]) missing.push_back(std::to_string(index));
  }
  if (!missing.empty())
    throw InputError(fmt::format("no verdict: of {} shards, missing are: {}", count,
                                 excerpt(join(missing, ", "))));
}

template <class Tallies>
void add_each(Tallies& sums, const Tallies& tallies) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += tallies[i];
}

void add_failure(Results& merged, const Results& shard, Failure failure) {
  if (failure.cause) {
    const Cause& cause = shard.causes[*failure.cause];
    const auto same = std::find_if(merged.causes.begin(), merged.causes.end(),
                                   [&](const Cause& each) { return each.text == cause.text; });
    failure.cause = static_cast<std::size_t>(same - merged.causes.begin());
    if (same == merged.causes.end()) merged.causes.push_back(cause);
  }
  const auto place = std::find_if(merged.failures.begin(), merged.failures.end(),
                                  [&](const Failure& each) { return each.rule == failure.rule; });
  if (place == merged.failures.end()) {
    merged.failures.insert(place, std::move(failure));
    return;
  }
  place->case_ids.insert(place->case_ids.end(), failure.case_ids.begin(), failure.case_ids.end());
  place->has_all_case_ids = place->has_all_case_ids && failure.has_all_case_ids;
  // What differs between shards does not hold of them all.
  if (place->cause != failure.cause) place->cause.reset();
  if (place->follows_from != failure.follows_from) place->follows_from.reset();
  if (merged.tally_of(failure.rule).failed > 0) return;
  place->example = std::move(failure.example);
  place->neighbours = std::move(failure.neighbours);
  place->pattern = std::move(failure.pattern);
}

void add_shard(Results& merged, const Results& shard) {
  for (const Failure& failure : shard.failures) add_failure(merged, shard, failure);
  if (merged.not_judged.empty()) merged.not_judged = shard.not_judged;
  for (const std::string& note : shard.notes) {
    if (std::count(merged.notes.begin(), merged.notes.end(), note) == 0)
      merged.notes.push_back(note);
  }
  merged.total += shard.total;
  merged.unsupported += shard.unsupported;
  merged.seconds += shard.seconds;
  merged.interrupted = merged.interrupted || shard.interrupted;
  merged.stopped_early = merged.stopped_early || shard.stopped_early;
  if (merged.exhaustive && shard.exhaustive) {
    merged.exhaustive->swept += shard.exhaustive->swept;
    merged.exhaustive->sampled += shard.exhaustive->sampled;
    merged.exhaustive->tables += shard.exhaustive->tables;
  }
  for (std::size_t i = 0; i < kParts.size(); ++i) {
    merged.parts[i].skipped += shard.parts[i].skipped;
    add_each(merged.parts[i].levels, shard.parts[i].levels);
    add_each(merged.parts[i].rules, shard.parts[i].rules);
  }
  for (const auto& [shape, row] : shard.shapes) add_each(merged.shapes[shape], row);
  for (std::size_t i = 0; i < merged.known_entries.size(); ++i) {
    KnownEntry& entry = merged.known_entries[i];
    entry.ran = entry.ran || shard.known_entries[i].ran;
    entry.failed = entry.failed || shard.known_entries[i].failed;
  }
}

}  // namespace

Results merge_shards(std::vector<Results> shards) {
  for (const Results& shard : shards) {
    if (!shard.could_not_run.empty())
      throw InputError("one of the reports is of a run that failed: " +
                       printable_lines(shard.could_not_run));
  }
  for (const Results& shard : shards) require_one_run(shards.front(), shard);
  require_each_shard_once(shards);
  Results merged = std::move(shards.front());
  for (std::size_t i = 1; i < shards.size(); ++i) add_shard(merged, shards[i]);
  merged.shard = {};
  put_roots_first(merged);
  return merged;
}

}  // namespace posewire::suite
