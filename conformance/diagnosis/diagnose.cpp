#include "diagnosis/diagnose.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/hypotheses.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

bool contains(const Variant& variant, const Mistake& mistake) {
  return std::find(variant.begin(), variant.end(), mistake) != variant.end();
}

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
    if (!std::is_permutation(mistakes.begin(), mistakes.end(), dialect.variant.begin(),
                             dialect.variant.end()))
      continue;
    cause.text =
        fmt::format("this is the smallest-three dialect of {}: {}", dialect.used_by, cause.text);
  }
  if (explanation.is_near_match)
    cause.text += " (a near match: it fits ordinary rotations, but not every edge case)";
  return cause;
}

class Diagnosis {
 public:
  Diagnosis(Results& results, const Evidence& evidence) : results_(results), evidence_(evidence) {}

  // Operations come after those they are built on, so a root cause is found first, and then
  // tried on everything downstream.
  void explain_operations() {
    for (const Op op : Op::all()) {
      if (evidence_.of(op).wrong.empty()) continue;
      const std::optional<Explanation> explanation = explain(evidence_, op, known_);
      if (!explanation || explanation->variant.empty()) continue;
      Variant fresh = explanation->variant;
      std::erase_if(fresh, [&](const Mistake& mistake) { return contains(known_, mistake); });
      if (fresh.empty()) {
        const auto first = std::find(known_.begin(), known_.end(), explanation->variant.front());
        cause_of_op_[op.index()] = cause_of_known_[first - known_.begin()];
        continue;
      }
      const std::size_t cause = add(cause_of(fresh, *explanation));
      cause_of_op_[op.index()] = cause;
      known_.insert(known_.end(), fresh.begin(), fresh.end());
      cause_of_known_.resize(known_.size(), cause);
    }
  }

  void attach(Failure& failure, const Symptoms& symptoms) {
    std::optional<std::size_t> cause;
    bool all_explained = !symptoms.has_other_failures;
    for (std::size_t op = 0; op < kOps; ++op) {
      if (!symptoms.wrong_ops.test(op)) continue;
      all_explained = all_explained && cause_of_op_[op];
      if (!cause) cause = cause_of_op_[op];
    }
    if (cause && all_explained) {
      failure.cause = cause;
    } else if (failure.example.depends_on_earlier_requests) {
      failure.cause = add({{"state-leak"},
                           "the codec keeps something from one request to the next, such as a "
                           "reused buffer or a cache",
                           Rule("REC-7")});
    } else if (symptoms.suspects && !symptoms.suspects->empty() && is_a_root(failure) &&
               is_frequent_enough(symptoms.suspects->front(), failure.rule)) {
      failure.cause = add(cause_of({{Quirk::find(symptoms.suspects->front()).value()}}, {}));
    }
  }

 private:
  // These suspects fit any single failure of their rule, but a sender that really had one would
  // fail most scripts.
  bool is_frequent_enough(std::string_view suspect, Rule rule) const {
    const Tally tally = results_.tally_of(rule);
    const bool is_habit = suspect == "sender-unacknowledged-baseline" ||
                          suspect == "sender-resends-unchanged" || suspect == "sender-never-delta";
    return !is_habit || 2 * (tally.failed + tally.known) > tally.cases;
  }

  // A sender's suspects go by its snapshots alone. They mislead if it builds on wrong records or
  // deltas, and an advisory rule is often missed only because another rule is broken.
  bool is_a_root(const Failure& failure) const {
    if (!evidence_.of(Op("encode")).wrong.empty() ||
        !evidence_.of(Op("delta_encode")).wrong.empty())
      return false;
    return !failure.rule.is_advisory() ||
           std::none_of(results_.failures.begin(), results_.failures.end(),
                        [](const Failure& other) {
                          return other.rule.shows_in(Part::sender) &&
                                 !other.rule.shows_in(Part::delta) && !other.rule.is_advisory();
                        });
  }

  std::size_t add(Cause cause) {
    std::vector<Cause>& causes = results_.causes;
    const auto same = std::find_if(causes.begin(), causes.end(),
                                   [&](const Cause& each) { return each.text == cause.text; });
    if (same != causes.end()) return static_cast<std::size_t>(same - causes.begin());
    causes.push_back(std::move(cause));
    return causes.size() - 1;
  }

  Results& results_;
  const Evidence& evidence_;
  Variant known_;
  std::vector<std::size_t> cause_of_known_;
  std::array<std::optional<std::size_t>, kOps> cause_of_op_;
};

}  // namespace

void diagnose(Results& results, const Evidence& evidence) {
  if (results.failures.empty()) return;
  Diagnosis diagnosis(results, evidence);
  diagnosis.explain_operations();
  for (Failure& failure : results.failures) diagnosis.attach(failure, evidence.of(failure.rule));
}

}  // namespace posewire::suite
