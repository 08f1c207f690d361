// What a run found. Every report is made from this alone.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cases/shape_cell.hpp"
#include "judges/judgement.hpp"

namespace posewire::suite {

struct Tally {
  std::uint64_t cases = 0;
  std::uint64_t failed = 0;  // not counting the known failures
  std::uint64_t known = 0;

  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

struct PartResult {
  bool in_scope = false;
  bool required = false;  // a core part, or one that --only names
  std::vector<std::string> missing_ops;
  bool partly_offered = false;
  std::uint64_t skipped = 0;  // cases that were not asked, because the adapter kept breaking
  std::array<Tally, kLevels.size()> levels{};
  std::array<Tally, kRules> rules{};
  bool through_receiver = false;  // it lacks the decoder, whose work its receiver shows

  bool judged() const;
};

enum class Repeats { always, after_earlier_requests, sometimes, not_again };
constexpr auto names_of(Repeats /*any*/) {
  return std::to_array<std::string_view>(
      {"always", "after-earlier-requests", "sometimes", "not-again"});
}

struct Example {
  std::string case_id;
  Message message;
  std::vector<std::string> requests;  // as JSON
  std::string reply;                  // to the last of them
  Repeats repeats = Repeats::always;
  std::vector<std::string> story;  // of a script, a line for each step
  std::string again;               // a command that repeats it
  std::optional<Op> op;            // of the last request, in a run of our own
};

// The example's request with one thing changed.
struct Neighbour {
  std::string change;
  std::string request;  // as JSON
  bool passes = false;
};

struct Failure {
  Rule rule;
  std::vector<std::string> case_ids;
  Example example;
  std::optional<std::size_t> cause;  // an index into Results::causes
  std::string pattern;               // what its neighbours have shown
  std::optional<Rule> follows_from;  // another failure, which follows from none
  bool has_all_case_ids = true;
  std::vector<Neighbour> neighbours;
};

struct Cause {
  std::vector<std::string> mistakes;  // by their names as mutants
  std::string text;
  std::optional<Rule> rule;  // the one that it breaks at the root
};

// A line of the --known-failures file, and what became of it.
struct KnownEntry {
  std::string pattern;
  std::string place;
  bool exists = false;  // it names a rule or case, in this run or not
  bool ran = false;
  bool failed = false;
};

struct Shard {
  int index = 1;
  int count = 1;

  bool takes(std::size_t item) const { return static_cast<int>(item % count) == index - 1; }
  bool is_partial() const { return count > 1; }
};

struct ExhaustiveTally {
  std::uint64_t swept = 0;    // inputs
  std::uint64_t sampled = 0;  // inputs of float sweeps at `wire`
  std::uint64_t tables = 0;
};

struct Results {
  bool is_replay = false;
  std::string live_peer;  // "client" or "server", in a run of `live`
  std::string suite_version;
  std::string vectors_digest;
  std::string codec_name;
  std::string codec_version;
  std::string source;  // the adapter's command, or the recordings

  Level level = Level::exact;
  std::vector<std::string> only;
  Role role = Role::both;
  std::string layout;  // GameLayout::label()
  bool has_poses = true;
  int budget = kDefaultBudget;
  std::uint64_t seed = 0;
  std::uint64_t cases_per_property = 0;
  Shard shard;
  std::optional<ExhaustiveTally> exhaustive;

  Tally total;
  std::uint64_t unsupported = 0;  // lines of a recording that could not be judged
  std::array<PartResult, kParts.size()> parts;
  std::map<std::string, std::array<Tally, kWidthColumns>, std::less<>> shapes;
  std::vector<Failure> failures;  // as put_roots_first() leaves them
  std::vector<Cause> causes;
  std::vector<KnownEntry> known_entries;
  std::vector<KnownEntry> watched_entries;  // of a list that is to be updated, but excuses nothing
  std::vector<std::string> notes;           // for the user, though they fail nothing
  std::vector<std::string> not_judged;      // rules that were in scope, but could not be shown
  std::string advice;  // if the run is incomplete, a command that would give a verdict

  std::string could_not_run;  // the error
  std::string cut_short;      // what kept a live run from its end
  bool interrupted = false;
  bool stopped_early = false;  // by --fail-fast
  double seconds = 0;

  Tally tally_of(Rule rule) const;
  bool ran_to_the_end() const;
};

}  // namespace posewire::suite
