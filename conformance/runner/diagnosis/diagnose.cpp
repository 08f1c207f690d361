#include "diagnosis/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/causes.hpp"
#include "diagnosis/ingredients.hpp"
#include "judges/judge.hpp"
#include "results/verdict.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

class Diagnosis {
 public:
  Diagnosis(Results& results, const std::map<Rule, Counterexample>& counterexamples,
            Evidence& evidence, Inquiry& inquiry)
      : results_(results),
        counterexamples_(counterexamples),
        evidence_(evidence),
        inquiry_(inquiry) {}

  Pattern pattern_of(Rule rule) {
    const Exchange* wrong = wrong_exchange(rule);
    if (wrong == nullptr) {
      return find_pattern(
          {"it is broken"}, evidence_.of(rule), evidence_.level(),
          [&](const Inquiry::Wanted& /*wanted*/) { return inquiry_.try_again(rule); });
    }
    const Op op = wrong->request.op();
    Evidence::Answers& answers = evidence_.of(op);
    const AskAround ask = [&](const Inquiry::Wanted& wanted) {
      return inquiry_.ask_around(answers, wanted);
    };
    if (!patterns_.contains(op))
      patterns_[op] = find_pattern({fmt::format("`{}` is wrong", op.name()), op}, answers,
                                   evidence_.level(), ask);
    // Its wrong answers may be of several kinds, of which this rule has one.
    const auto is_of = [&](const JudgedExchange& each) { return each.broken.contains(rule); };
    if (patterns_[op].says_something() || find(rule)->follows_from ||
        ++patterns_by_rule_ > kMostPatternsByRule ||
        std::none_of(answers.wrong.begin(), answers.wrong.end(), is_of) ||
        std::all_of(answers.wrong.begin(), answers.wrong.end(), is_of))
      return patterns_[op];
    const Pattern own = find_pattern({fmt::format("`{}` breaks this rule", op.name()), op, rule},
                                     answers, evidence_.level(), ask);
    return own.says_something() ? own : patterns_[op];
  }

  void trace_to_its_root(Failure& failure) {
    const Counterexample& counterexample = counterexamples_.at(failure.rule);
    const Exchange* wrong = wrong_exchange(failure.rule);
    if (wrong == nullptr || failure.example.depends_on_earlier_requests) return;
    // An adapter may refuse a whole script because it refuses the table.
    if (failure.rule.is_of_the_protocol() && wrong->reply.status != Status::refused) return;
    const Part part = part_of(wrong->request);
    const auto follow = [&](const JudgedExchange& upstream) {
      for (const auto& [rule, request] : upstream.broken) {
        const Failure* other = find(rule);
        // A tolerated difference cannot break a rule of a lower level.
        const bool can = rule.level() != Level::exact || failure.rule.level() == Level::exact;
        if (other != nullptr && can && can_spoil(other->follows_from.value_or(rule), part))
          mark(failure, rule);
      }
    };
    if (counterexample.is_of_a_promise)
      follow(JudgedExchange::of(*wrong, judge(*wrong), evidence_.level()));
    if (failure.follows_from || evidence_.level() == Level::behaviour) return;
    std::vector<Request> ingredients = ingredients_of(wrong->request);
    std::erase_if(ingredients, [&](const Request& each) {
      return evidence_.of(each.op()).wrong.empty() || !inquiry_.can_ask(each.op());
    });
    for (const JudgedExchange& each : inquiry_.ask(ingredients)) follow(each);
    if (counterexample.shrinks_to) mark(failure, *counterexample.shrinks_to);
  }

  void add_causes(const Variant& hidden) {
    Causes causes(evidence_, inquiry_, hidden);
    for (Failure& failure : results_.failures) {
      const Exchange* wrong = wrong_exchange(failure.rule);
      std::optional<Cause> cause;
      if (failure.example.depends_on_earlier_requests) {
        cause = {{"state-leak"},
                 "the codec keeps something from one request to the next, such as a reused buffer "
                 "or a cache",
                 Rule("REC-7")};
      } else if (wrong != nullptr && !failure.rule.is_of_the_protocol() &&
                 evidence_.level() >= Level::wire) {
        if (wrong->reply.answered()) cause = causes.of(wrong->request.op());
      }
      if (cause) failure.cause = number_of(*cause);
    }
    // Failures with one cause follow from the rule that it breaks at the root, or else the first.
    for (std::size_t cause = 0; cause < results_.causes.size(); ++cause) {
      Failure* lead = nullptr;
      for (Failure& failure : results_.failures) {
        if (failure.cause != cause) continue;
        if (lead == nullptr || failure.rule == results_.causes[cause].rule ||
            (lead->follows_from && !failure.follows_from &&
             lead->rule != results_.causes[cause].rule))
          lead = &failure;
      }
      if (lead->follows_from && find(*lead->follows_from)->cause == cause)
        lead->follows_from.reset();
      for (Failure& failure : results_.failures) {
        if (failure.cause != cause || &failure == lead) continue;
        failure.follows_from.reset();
        mark(failure, lead->rule);
      }
    }
  }

  // Earlier operations come first, so that what a failure follows from has its own root already.
  std::vector<Failure*> in_order_of_operations() {
    std::vector<Failure*> failures;
    for (Failure& failure : results_.failures) failures.push_back(&failure);
    sort_by(failures, [&](const Failure* each) {
      const Exchange* wrong = wrong_exchange(each->rule);
      return (counterexamples_.at(each->rule).is_of_a_promise ? kOps + 1 : 0) +
             (wrong == nullptr ? kOps : wrong->request.op().index());
    });
    return failures;
  }

 private:
  static constexpr int kMostPatternsByRule = 4;

  Failure* find(Rule rule) const {
    const auto found = std::find_if(results_.failures.begin(), results_.failures.end(),
                                    [&](const Failure& each) { return each.rule == rule; });
    return found == results_.failures.end() ? nullptr : &*found;
  }

  // The first of the counterexample that is wrong by itself. Null for a promise with nothing to
  // compare.
  const Exchange* wrong_exchange(Rule rule) const {
    const Counterexample& counterexample = counterexamples_.at(rule);
    if (!counterexample.is_of_a_promise)
      return counterexample.exchanges.empty() ? nullptr : &counterexample.exchanges.back();
    if (evidence_.level() == Level::behaviour) return nullptr;
    const auto found = std::find_if(
        counterexample.exchanges.begin(), counterexample.exchanges.end(),
        [&](const Exchange& each) {
          return each.differs() &&
                 !JudgedExchange::of(each, judge(each), evidence_.level()).broken.empty();
        });
    return found == counterexample.exchanges.end() ? nullptr : &*found;
  }

  // A new failure is never put behind one that is known or advisory.
  void mark(Failure& failure, Rule upstream) {
    const Failure* root = find(upstream);
    if (root != nullptr && root->follows_from) root = find(*root->follows_from);
    if (root == nullptr || root == &failure || failure.follows_from ||
        mark_of(results_, *root) > mark_of(results_, failure))
      return;
    for (Failure& other : results_.failures) {
      if (&other == &failure || other.follows_from == failure.rule) other.follows_from = root->rule;
    }
  }

  std::size_t number_of(const Cause& cause) {
    std::vector<Cause>& causes = results_.causes;
    const auto same = std::find_if(causes.begin(), causes.end(),
                                   [&](const Cause& each) { return each.text == cause.text; });
    const auto number = static_cast<std::size_t>(same - causes.begin());
    if (number == causes.size()) causes.push_back(cause);
    return number;
  }

  Results& results_;
  const std::map<Rule, Counterexample>& counterexamples_;
  Evidence& evidence_;
  Inquiry& inquiry_;
  std::map<Op, Pattern> patterns_;
  int patterns_by_rule_ = 0;
};

}  // namespace

std::map<Rule, Pattern> diagnose(Results& results,
                                 const std::map<Rule, Counterexample>& counterexamples,
                                 Evidence& evidence, Inquiry& inquiry, const Variant& hidden) {
  std::map<Rule, Pattern> patterns;
  if (results.failures.empty()) return patterns;
  Diagnosis diagnosis(results, counterexamples, evidence, inquiry);
  const std::vector<Failure*> failures = diagnosis.in_order_of_operations();
  for (Failure* failure : failures) diagnosis.trace_to_its_root(*failure);
  for (Failure* failure : failures) {
    const Pattern& pattern = patterns[failure->rule] = diagnosis.pattern_of(failure->rule);
    if (pattern.failures > 0) failure->pattern = pattern.text();
    if (pattern.says_something() && !inquiry.can_ask())
      failure->pattern += " (in these answers; a replay cannot ask for more)";
  }
  diagnosis.add_causes(hidden);
  put_roots_first(results);
  return patterns;
}

}  // namespace posewire::suite
