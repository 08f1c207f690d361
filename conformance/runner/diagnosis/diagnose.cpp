#include "diagnosis/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/receiver_script.hpp"
#include "diagnosis/causes.hpp"
#include "diagnosis/experiment.hpp"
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

  // The failures that lead get the most requests, and there is a limit for all together.
  void add_experiments() {
    constexpr std::size_t kMostExperiments = 16;
    std::size_t done = 0;
    for (const bool leads : {true, false}) {
      for (Failure& failure : results_.failures) {
        const Exchange* wrong = wrong_exchange(failure.rule);
        if (failure.follows_from.has_value() == leads || wrong == nullptr ||
            !is_comparable(*wrong) || failure.example.repeats != Repeats::always ||
            ++done > kMostExperiments)
          continue;
        Experiment experiment =
            experiment_on(JudgedExchange::of(*wrong, judge(*wrong), evidence_.level()),
                          failure.rule, leads && done <= 6 ? 1200 : 150, inquiry_);
        failure.neighbours = std::move(experiment.neighbours);
        failure.pattern = std::move(experiment.pattern);
      }
    }
  }

  void trace_to_its_root(Failure& failure) {
    const Counterexample& counterexample = counterexamples_.at(failure.rule);
    const Exchange* wrong = wrong_exchange(failure.rule);
    if (wrong == nullptr || failure.example.repeats != Repeats::always) return;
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
    follow_the_floats(failure, *wrong);
    std::vector<Request> ingredients = ingredients_of(wrong->request);
    std::erase_if(ingredients, [&](const Request& each) {
      return evidence_.of(each.op()).wrong.empty() || !inquiry_.can_ask(each.op());
    });
    inquiry_.allow_breakages(6);
    for (const Inquiry::Answer& each : inquiry_.ask(ingredients)) {
      if (each) follow(*each);
    }
    if (counterexample.shrinks_to) mark(failure, *counterexample.shrinks_to);
  }

  void add_causes(const Variant& hidden) {
    Causes causes(evidence_, inquiry_, hidden);
    for (Failure& failure : results_.failures) {
      const Exchange* wrong = wrong_exchange(failure.rule);
      std::optional<Cause> cause;
      if (failure.example.repeats == Repeats::after_earlier_requests) {
        cause = {{"state-leak"},
                 "the codec keeps something from one request to the next, such as a reused buffer "
                 "or a cache",
                 Rule("REC-7")};
      } else if (wrong != nullptr && !failure.rule.is_of_the_protocol() &&
                 failure.example.repeats == Repeats::always && evidence_.level() >= Level::wire) {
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
  // Floats that are wrong for any record look like a delta that was wrongly applied. So the script
  // is asked again with whole records.
  void follow_the_floats(Failure& failure, const Exchange& wrong) {
    std::optional<ReceiverScript> script = ReceiverScript::of(wrong.request);
    if (!script || !is_in_game_terms(wrong.reply)) return;
    script->steps.emplace_back();
    script->make_earlier_records_whole();
    script->steps.pop_back();
    const Inquiry::Answer whole = inquiry_.ask(script->request());
    if (whole && !whole->broken.empty() && !whole->broken.contains(failure.rule))
      mark(failure, whole->broken.begin()->first);
  }

  // In a layout of the codec's own, only its tables can be compared.
  bool is_comparable(const Exchange& wrong) const {
    return !wrong.reply.timed_out && inquiry_.can_ask() &&
           (evidence_.level() >= Level::wire || wrong.request.op() == Op("table"));
  }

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
};

}  // namespace

void diagnose(Results& results, const std::map<Rule, Counterexample>& counterexamples,
              Evidence& evidence, Inquiry& inquiry, const Variant& hidden) {
  if (results.failures.empty()) return;
  Diagnosis diagnosis(results, counterexamples, evidence, inquiry);
  for (Failure* failure : diagnosis.in_order_of_operations()) diagnosis.trace_to_its_root(*failure);
  diagnosis.add_causes(hidden);
  put_roots_first(results);
  diagnosis.add_experiments();
}

}  // namespace posewire::suite
