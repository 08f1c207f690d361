#include "diagnosis/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "cases/script_edits.hpp"
#include "judges/judge.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMostConditions = 3;
constexpr std::size_t kLeastFailures = 5;
constexpr double kChance = 0.001;

// Single values, or whole requests, that failed and that passed.
struct Sample {
  std::vector<Traits> failing;
  std::vector<Traits> passing;
  std::vector<Traits> rightly_refused;
  bool fails_to_refuse = false;
  std::optional<Difference> difference;

  void add(const JudgedExchange& seen, const std::optional<Rule>& rule, Level level) {
    if (seen.broken.empty()) {
      std::vector<Traits>& list = seen.reply.ok() ? passing : rightly_refused;
      for (const Exchange& item : items_of(seen)) list.push_back(traits_of(item.request));
      return;
    }
    const auto found = rule ? seen.broken.find(*rule) : seen.broken.begin();
    if (found == seen.broken.end()) return;
    const std::vector<Exchange> items = items_of(seen);
    if (items.size() == 1) {
      add_failure(found->second, items[0]);
      return;
    }
    for (const Exchange& item : items) {
      // At `exact`, whatever differs breaks some rule.
      const bool is_plain = !item.differs() || (!rule && level == Level::exact);
      const auto broken = is_plain ? std::map<Rule, Request>()
                                   : JudgedExchange::of(item, judge(item), level).broken;
      if (is_plain ? item.differs() : rule ? broken.contains(*rule) : !broken.empty()) {
        add_failure(item.request, item);
      } else if (broken.empty()) {
        passing.push_back(traits_of(item.request));
      }
    }
  }

  void add_failure(const Request& as_far_as_it_takes, const Exchange& exchange) {
    fails_to_refuse = fails_to_refuse || !exchange.expected.ok();
    failing.push_back(traits_of(as_far_as_it_takes));
    const Difference one = Difference::of(exchange);
    difference ? difference->keep_what_holds_of(one) : void(difference = one);
  }
};

std::string number_text(std::int64_t number) {
  if (number >= 1 << 16 && std::has_single_bit(static_cast<std::uint64_t>(number)))
    return fmt::format("2^{}", std::countr_zero(static_cast<std::uint64_t>(number)));
  return number < 0 ? std::to_string(number) : with_commas(number);
}

// "7 to 9", or "4, 6 or 10"
std::string members_text(std::int64_t bits) {
  std::vector<std::string> runs;
  for (int first = 0; first < 63; ++first) {
    if ((bits >> first & 1) == 0) continue;
    const int length = std::countr_one(static_cast<std::uint64_t>(bits >> first));
    runs.push_back(length > 2 ? fmt::format("{} to {}", first, first + length - 1)
                              : std::to_string(first));
    first += length > 2 ? length : 0;
  }
  return listed(runs, "or");
}

class Learner {
 public:
  explicit Learner(const Sample& sample) : failing_(sample.failing) {
    for (const Traits& each : sample.passing) passing_.push_back(&each);
    // Otherwise the pattern would only say that the request is valid.
    if (!sample.fails_to_refuse) return;
    for (const Traits& each : sample.rightly_refused) passing_.push_back(&each);
  }

  // Takes the condition that rules out the most right answers, again and again.
  std::vector<Condition> conditions() {
    std::vector<Condition> found;
    while (found.size() < kMostConditions && failing_.size() >= kLeastFailures &&
           !passing_.empty()) {
      std::optional<Condition> best;
      std::size_t fewest_left =
          passing_.size() - std::max<std::size_t>(passing_.size() / (found.empty() ? 10 : 2), 1);
      for (std::size_t trait = 0; trait < failing_[0].size(); ++trait) {
        const std::optional<Condition> condition = condition_on(trait);
        const std::size_t left = condition ? passing_within(*condition) : SIZE_MAX;
        if (left > fewest_left || (best && left == fewest_left) || could_be_chance(left)) continue;
        best = condition;
        fewest_left = left;
      }
      if (!best) break;
      std::erase_if(passing_, [&](const Traits* each) { return !best->is_met_by(*each); });
      found.push_back(*best);
    }
    return found;
  }

 private:
  std::size_t passing_within(const Condition& condition) const {
    return std::count_if(passing_.begin(), passing_.end(),
                         [&](const Traits* each) { return condition.is_met_by(*each); });
  }

  // How many right answers in a row it takes to show that failures stop, if so many are left.
  std::size_t passes_needed(std::size_t passing_left) const {
    const double pass_rate =
        static_cast<double>(passing_left) / static_cast<double>(passing_left + failing_.size());
    return passing_left == 0
               ? 1
               : static_cast<std::size_t>(std::ceil(std::log(kChance) / std::log(pass_rate)));
  }

  bool could_be_chance(std::size_t left) const {
    const double share = static_cast<double>(left + failing_.size()) /
                         static_cast<double>(passing_.size() + failing_.size());
    return std::pow(share, static_cast<double>(failing_.size())) > kChance ||
           passing_.size() - left < 3 * passes_needed(left) + 5;
  }

  std::optional<Condition> condition_on(std::size_t trait) const {
    const Trait& any = failing_[0][trait];
    if (any.kind == Trait::Kind::set) return on_set(trait);
    Condition tight{trait, INT64_MAX, INT64_MIN, {}, std::string(any.text)};
    for (const Traits& each : failing_) {
      tight.least = std::min(tight.least, each[trait].value);
      tight.most = std::max(tight.most, each[trait].value);
    }
    if (any.kind == Trait::Kind::number) return on_number(tight);
    return tight.least == 1 ? std::optional(tight) : std::nullopt;
  }

  // Each bound is set by the right answers beyond it, not by the last failure that was seen.
  std::optional<Condition> on_number(Condition range) const {
    const std::size_t needed = passes_needed(passing_within(range));
    std::vector<std::int64_t> below;
    std::vector<std::int64_t> above;
    for (const Traits* each : passing_) {
      const std::int64_t value = (*each)[range.trait].value;
      if (value < range.least) below.push_back(value);
      if (value > range.most) above.push_back(value);
    }
    std::sort(below.rbegin(), below.rend());
    std::sort(above.begin(), above.end());
    range.least = below.size() < 2 * needed + 2 ? INT64_MIN : below[needed - 1] + 1;
    range.most = above.size() < 2 * needed + 2 ? INT64_MAX : above[needed - 1] - 1;
    if (range.least == INT64_MIN && range.most == INT64_MAX) return std::nullopt;
    const Trait& any = failing_[0][range.trait];
    range.text =
        fmt::format(fmt::runtime(any.text), any.key) + " is " +
        (range.least == range.most  ? number_text(range.least)
         : range.most == INT64_MAX  ? number_text(range.least) + " or more"
         : range.least == INT64_MIN ? "at most " + number_text(range.most)
                                    : number_text(range.least) + " to " + number_text(range.most));
    return range;
  }

  // The members that fail most often, until each failure has one; and those not shown to be safe.
  std::optional<Condition> on_set(std::size_t trait) const {
    struct Member {
      std::int64_t bit = 0;
      std::size_t failing = 0;
      std::size_t passing = 0;
    };
    std::vector<Member> members;
    for (int index = 0; index <= kSlots; ++index) {
      Member member{std::int64_t{1} << index};
      for (const Traits& each : failing_)
        member.failing += (each[trait].value & member.bit) != 0 ? 1 : 0;
      for (const Traits* each : passing_)
        member.passing += ((*each)[trait].value & member.bit) != 0 ? 1 : 0;
      if (member.failing + member.passing > 0) members.push_back(member);
    }
    std::stable_sort(members.begin(), members.end(), [](const Member& a, const Member& b) {
      return a.failing * b.passing > b.failing * a.passing;
    });
    Condition condition{trait, 0, 0, 0};
    const auto covers_all = [&] {
      return std::all_of(failing_.begin(), failing_.end(),
                         [&](const Traits& each) { return condition.is_met_by(each); });
    };
    for (auto member = members.begin(); member != members.end() && !covers_all(); ++member)
      *condition.any_of |= member->bit;
    if (!covers_all()) return std::nullopt;
    const std::size_t needed = passes_needed(passing_within(condition));
    for (const Member& member : members)
      *condition.any_of |= member.passing < needed ? member.bit : 0;
    condition.text =
        fmt::format(fmt::runtime(failing_[0][trait].text), members_text(*condition.any_of));
    return condition;
  }

  const std::vector<Traits>& failing_;
  std::vector<const Traits*> passing_;
};

}  // namespace

bool Condition::is_met_by(const Traits& traits) const {
  const std::int64_t value = traits[trait].value;
  return any_of ? (value & *any_of) != 0 : value >= least && value <= most;
}

bool Pattern::test_on(const std::vector<JudgedExchange>& exchanges_seen, Level level) {
  Sample sample{.difference = difference};
  for (const JudgedExchange& each : exchanges_seen) {
    if (!each.broken.empty()) sample.add(each, rule, level);
  }
  const std::vector<std::string> still = sample.difference.value_or(Difference()).clauses();
  const std::size_t untrue =
      std::erase_if(conditions,
                    [&](const Condition& condition) {
                      return std::any_of(
                          sample.failing.begin(), sample.failing.end(),
                          [&](const Traits& each) { return !condition.is_met_by(each); });
                    }) +
      std::erase_if(clauses, [&](const std::string& clause) {
        return std::find(still.begin(), still.end(), clause) == still.end();
      });
  return untrue == 0;
}

std::string Pattern::text() const {
  std::vector<std::string> parts;
  for (const Condition& condition : conditions) parts.push_back(condition.text);
  parts = {conditions.empty() ? fmt::format("{} in {} of {} tries", subject, with_commas(failures),
                                            with_commas(answers))
                              : fmt::format("{} only when {}", subject, join(parts, ", and "))};
  parts.insert(parts.end(), clauses.begin(), clauses.end());
  return join(parts, "; ");
}

Pattern find_pattern(Pattern pattern, Evidence::Answers& answers, Level level,
                     const AskAround& ask) {
  constexpr int kMostRounds = 3;
  constexpr std::size_t kMostClauses = 3;
  Sample sample;
  const auto take_in = [&](const std::vector<JudgedExchange>& fresh) {
    for (const JudgedExchange& each : fresh) {
      sample.add(each, pattern.rule, level);
      answers.keep(each);
    }
  };
  for (const auto* list : {&answers.wrong, &answers.right}) {
    for (const JudgedExchange& each : *list) sample.add(each, pattern.rule, level);
  }
  take_in(ask({}));
  for (int round = 0; round < kMostRounds; ++round) {
    pattern.conditions = Learner(sample).conditions();
    pattern.difference = sample.difference;
    if (sample.failing.size() >= kLeastFailures)
      pattern.clauses = sample.difference.value().clauses();
    pattern.clauses.resize(std::min(pattern.clauses.size(), kMostClauses));
    if (!pattern.says_something()) break;
    // Those that miss just one condition are the likeliest to show it untrue.
    const std::vector<JudgedExchange> fresh = ask([&](const Request& request) {
      const Traits traits = traits_of(request);
      return std::count_if(pattern.conditions.begin(), pattern.conditions.end(),
                           [&](const Condition& each) { return !each.is_met_by(traits); }) == 1;
    });
    take_in(fresh);
    if (pattern.test_on(fresh, level)) break;
  }
  pattern.failures = sample.failing.size();
  pattern.answers = sample.failing.size() + sample.passing.size() + sample.rightly_refused.size();
  return pattern;
}

}  // namespace posewire::suite
