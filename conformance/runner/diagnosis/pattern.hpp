// What a codec's failures share, worked out from its right and wrong answers alone.
#pragma once

#include <optional>

#include "diagnosis/inquiry.hpp"
#include "diagnosis/traits.hpp"

namespace posewire::suite {

// A trait that every failure has, and that many of the right answers lack.
struct Condition {
  std::size_t trait = 0;
  std::int64_t least = INT64_MIN;  // for a number or a flag
  std::int64_t most = INT64_MAX;
  std::optional<std::int64_t> any_of;  // for a set
  std::string text;

  bool is_met_by(const Traits& traits) const;
};

struct Pattern {
  std::string subject;       // such as "`widen` is wrong"
  std::optional<Op> op;      // none for the trials of a promise
  std::optional<Rule> rule;  // if it is about the failures of that rule alone
  std::vector<Condition> conditions;
  std::optional<Difference> difference;
  std::vector<std::string> clauses;  // on the difference
  std::size_t failures = 0;
  std::size_t answers = 0;

  bool says_something() const { return !conditions.empty() || !clauses.empty(); }
  // Drops what these answers show to be untrue, and returns whether there was none.
  bool test_on(const std::vector<JudgedExchange>& exchanges_seen, Level level);
  std::string text() const;
};

// `ask` gives fresh answers, mostly to the requests that are wanted; they join the others.
using AskAround = std::function<std::vector<JudgedExchange>(const Inquiry::Wanted&)>;
Pattern find_pattern(Pattern pattern, Evidence::Answers& answers, Level level,
                     const AskAround& ask);

}  // namespace posewire::suite
