#include "diagnosis/causes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/ingredients.hpp"
#include "mutants/variant_codec.hpp"
#include "protocol/reference_codec.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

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
  return cause;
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
    std::deque<JudgedExchange>& wrong = evidence.of(op).wrong;
    sort_by(wrong, [](const JudgedExchange& each) { return each.size; });
    const auto is_answered = [](const JudgedExchange& each) { return each.reply.answered(); };
    if (std::any_of(wrong.begin(), wrong.end(), is_answered) && part_of(op) &&
        evidence.level() >= Level::wire)
      explain_operation(op);
  }
}

std::optional<Cause> Causes::of(Op op) const {
  const auto found = cause_of_op_.find(op);
  return found == cause_of_op_.end() ? std::nullopt : std::optional(found->second);
}

// Whether an operation that this one builds on is wrong for no known reason.
bool Causes::is_spoilt(Op op) const {
  for (const Op earlier : Op::all()) {
    if (earlier >= op || cause_of_op_.contains(earlier)) continue;
    for (const JudgedExchange& each : evidence_.of(earlier).wrong) {
      for (const auto& [rule, request] : each.broken) {
        if (can_spoil(rule, part_of(op).value())) return true;
      }
    }
  }
  return false;
}

// An earlier operation that these mistakes would spoil, and that the codec has right.
std::optional<Op> Causes::right_in_spite_of(const Variant& mistakes, Op op) const {
  Predictor predictor(mistakes);
  const auto is_spared = [&](const JudgedExchange& each) { return !predictor.gives(each); };
  for (const Op earlier : Op::all()) {
    const Evidence::Answers& answers = evidence_.of(earlier);
    if (earlier < op && earlier != Op("send") && answers.wrong.empty() &&
        std::any_of(answers.right.begin(), answers.right.end(), is_spared))
      return earlier;
  }
  return std::nullopt;
}

void Causes::explain_operation(Op op) {
  // A mistake that fits here might be only the shadow of the unknown one.
  const std::vector<Quirk> catalogue = is_spoilt(op) ? std::vector<Quirk>() : catalogue_;
  std::optional<Explanation> explanation = explain(evidence_, op, known_, catalogue);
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
  Cause& cause = cause_of_op_.emplace(op, cause_of(fresh, *explanation)).first->second;
  if (const std::optional<Op> spared = right_in_spite_of(fresh, op))
    cause.text += fmt::format(" (within `{}`; `{}` itself is right)", op.name(), spared->name());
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
  const std::vector<JudgedExchange> fresh = inquiry_.ask_around(evidence_.of(op), tells);
  for (const JudgedExchange& each : fresh) evidence_.of(op).keep(each);
  const auto gives_them = [&](const Variant& variant) {
    Predictor predictor(variant);
    return std::all_of(fresh.begin(), fresh.end(),
                       [&](const JudgedExchange& each) { return predictor.gives(each); });
  };
  std::erase_if(explanation.alternatives,
                [&](const Mistake& rival) { return !gives_them({rival}); });
  return (!fresh.empty() || !inquiry_.can_ask()) && gives_them(explanation.variant);
}

}  // namespace posewire::suite
