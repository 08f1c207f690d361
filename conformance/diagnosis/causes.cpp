#include "diagnosis/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "judges/judge.hpp"
#include "mutants/variant_codec.hpp"
#include "protocol/reference_codec.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// With fewer, many mistakes would fit.
constexpr std::size_t kLeastScripts = 5;

Cause cause_of(const Variant& mistakes, const Explanation& explanation) {
  Cause cause{{}, {}, mistakes.back().quirk.info().rule};
  std::vector<std::string> sentences;
  for (const Mistake& mistake : mistakes) {
    cause.mistakes.push_back(mistake.name());
    sentences.push_back(mistake.cause());
  }
  cause.text = join(sentences, "; and ");
  for (const Mistake& other : explanation.alternatives) {
    cause.mistakes.push_back(other.name());
    cause.text += "; or " + other.cause();
  }
  for (const Dialect& dialect : dialects()) {
    if (std::is_permutation(mistakes.begin(), mistakes.end(), dialect.variant.begin(),
                            dialect.variant.end()))
      cause.text =
          fmt::format("this is the smallest-three dialect of {}: {}", dialect.used_by, cause.text);
  }
  if (explanation.is_near_match)
    cause.text += " (a near match: it fits ordinary rotations, but not every edge case)";
  return cause;
}

// At which step, counting from 1; 0 if it does not.
std::size_t step_breaking(Rule rule, const Observation& observation) {
  const auto found = observation.broken.find(rule);
  return found == observation.broken.end() ? 0 : found->second.as<op::Send>()->steps.size();
}

}  // namespace

// Operations come after those that they are built on, so a root cause is found first, and then
// tried on everything downstream.
Causes::Causes(Evidence& evidence, Inquiry& inquiry, const Variant& hidden)
    : evidence_(evidence), inquiry_(inquiry), catalogue_(Quirk::all()) {
  std::erase_if(catalogue_, [&](Quirk quirk) {
    return quirk.info().kind != QuirkKind::stateless ||
           std::any_of(hidden.begin(), hidden.end(),
                       [&](const Mistake& each) { return each.quirk == quirk; });
  });
  for (const Op op : Op::all()) {
    // A hypothesis is then refuted by the cheapest answer that can.
    std::deque<Observation>& wrong = evidence.of(op).wrong;
    std::stable_sort(wrong.begin(), wrong.end(),
                     [](const Observation& a, const Observation& b) { return a.size < b.size; });
    if (!wrong.empty() && part_of(op) && op != Op("send") && evidence.level() >= Level::wire)
      explain_operation(op);
  }
}

std::optional<Cause> Causes::of(Op op) const {
  const auto found = cause_of_op_.find(op);
  return found == cause_of_op_.end() ? std::nullopt : std::optional(found->second);
}

void Causes::explain_operation(Op op) {
  std::optional<Explanation> explanation = explain(evidence_, op, known_, catalogue_);
  if (!explanation || explanation->variant.empty()) return;
  const auto among_known = [&](const Mistake& mistake) {
    return std::find(known_.begin(), known_.end(), mistake);
  };
  Variant fresh = explanation->variant;
  std::erase_if(fresh,
                [&](const Mistake& mistake) { return among_known(mistake) != known_.end(); });
  if (fresh.empty()) {
    cause_of_op_.emplace(
        op, cause_of_known_[among_known(explanation->variant.front()) - known_.begin()]);
    return;
  }
  if (!predicts_fresh_answers(*explanation, op)) return;
  const Cause& cause = cause_of_op_.emplace(op, cause_of(fresh, *explanation)).first->second;
  known_.insert(known_.end(), fresh.begin(), fresh.end());
  cause_of_known_.resize(known_.size(), cause);
}

// It asks mostly where the mistake shows, and where its rivals would answer otherwise.
bool Causes::predicts_fresh_answers(Explanation& explanation, Op op) {
  VariantCodec codec(explanation.variant);
  const auto tells = [&](const Request& request) {
    const Reply predicted = codec.answer(request);
    return !same_answer(predicted, reference_answer(request)) ||
           std::any_of(explanation.alternatives.begin(), explanation.alternatives.end(),
                       [&](const Mistake& rival) {
                         return !same_answer(predicted, VariantCodec({rival}).answer(request));
                       });
  };
  const std::vector<Observation> fresh = inquiry_.ask_around(evidence_.of(op), tells);
  for (const Observation& each : fresh) evidence_.of(op).keep(each);
  if (explanation.is_near_match) return nearly_explains(evidence_, op, explanation.variant);
  const auto gives_them = [&](const Variant& variant) {
    VariantCodec predictor(variant);
    return std::all_of(fresh.begin(), fresh.end(), [&](const Observation& each) {
      return same_answer(predictor.answer(each.request), each.reply);
    });
  };
  std::erase_if(explanation.alternatives,
                [&](const Mistake& rival) { return !gives_them({rival}); });
  return (!fresh.empty() || !inquiry_.can_ask()) && gives_them(explanation.variant);
}

bool Causes::breaks_alike(Quirk quirk, Rule rule, const Observation& observation) const {
  const Exchange predicted{observation.request, VariantCodec({{quirk}}).answer(observation.request),
                           observation.expected};
  return step_breaking(rule, Observation::of(predicted, judge(predicted), evidence_.level())) ==
         step_breaking(rule, observation);
}

std::optional<Cause> Causes::of_a_sender(Rule rule) {
  Evidence::Answers& answers = evidence_.of(Op("send"));
  const auto fits = [&](Quirk quirk, Rule broken) {
    const auto is_alike = [&](const Observation& each) {
      return breaks_alike(quirk, broken, each);
    };
    return std::all_of(answers.wrong.begin(), answers.wrong.end(), is_alike) &&
           std::all_of(answers.right.begin(), answers.right.end(), is_alike);
  };
  const auto breaks = [&](Rule broken) {
    return std::any_of(answers.wrong.begin(), answers.wrong.end(),
                       [&](const Observation& each) { return each.broken.contains(broken); });
  };
  if (!std::exchange(sender_is_explained_, true) &&
      answers.wrong.size() + answers.right.size() >= kLeastScripts) {
    for (const Quirk quirk : catalogue_) {
      const Rule aim = quirk.info().rule;
      if (aim.shows_in(Part::sender) && breaks(aim) && fits(quirk, aim))
        sender_quirks_.push_back(quirk);
    }
    if (!sender_quirks_.empty()) {
      for (const Observation& each : inquiry_.ask_around(answers)) answers.keep(each);
    }
  }
  if (!breaks(rule)) return std::nullopt;
  std::vector<Quirk> fitting = sender_quirks_;
  std::erase_if(fitting, [&](Quirk quirk) {
    return !fits(quirk, rule) || (quirk.info().rule != rule && !fits(quirk, quirk.info().rule));
  });
  return fitting.size() == 1 ? std::optional(cause_of({{fitting[0]}}, {})) : std::nullopt;
}

}  // namespace posewire::suite
