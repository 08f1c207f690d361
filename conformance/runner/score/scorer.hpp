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

  // The decoders that a codec lacks are judged through its receiver.
  void adapt_to(const OpSet& offered) { options_.scope.adapt_to(offered); }
  // The same, and that the parts without them are incomplete.
  void set_offered(const OpSet& offered);
  void note(const std::string& text);
  void add(const JudgedCase& judged);

  // Asks the codec for more, to make each failure small and to explain it. With no subject it goes
  // by the answers so far. The quirks of `hidden` are left out of the catalogue.
  void explain_failures(Subject* subject, const Variant& hidden = {});
  // `again` gives the command that repeats a failure.
  Results finish(const std::function<std::string(const Failure&)>& again = {});

 private:
  RunOptions options_;
  Stopwatch stopwatch_;
  Results results_;
  Examples examples_;
  Evidence evidence_;
  bool is_explained_ = false;
};

}  // namespace posewire::suite
