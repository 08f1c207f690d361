// Every judged case ends up here, whatever it came from, and leaves as Results.
#pragma once

#include <functional>

#include "diagnosis/diagnose.hpp"
#include "score/examples.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {

struct RunOptions {
  Scope scope;
  KnownFailures known;
  bool fail_fast = false;
  int budget = kDefaultBudget;
};

class Scorer {
 public:
  explicit Scorer(RunOptions options);

  const Scope& scope() const { return options_.scope; }
  int budget() const { return options_.budget; }
  Results& results() { return results_; }
  KnownFailures& known() { return options_.known; }
  bool should_stop() const { return results_.stopped_early; }

  // Notes which operations a codec lacks.
  void set_offered(const OpSet& offered);
  void add(const JudgedCase& judged);

  void confirm_examples(Subject& subject) { examples_.confirm(subject); }
  // `again` gives the command that repeats a failure.
  Results finish(const std::function<std::string(const Failure&)>& again = {});

 private:
  RunOptions options_;
  Stopwatch stopwatch_;
  Results results_;
  Examples examples_;
  Evidence evidence_;
};

}  // namespace posewire::suite
