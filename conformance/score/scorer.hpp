// Every judged case ends up here, whatever it came from, and leaves as Results.
#pragma once

#include <map>
#include <span>

#include "diagnosis/diagnose.hpp"
#include "properties/property.hpp"
#include "rules/scope.hpp"
#include "score/known_failures.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {

struct RunOptions {
  Scope scope;
  KnownFailures known;
  bool fail_fast = false;
};

class Scorer {
 public:
  explicit Scorer(RunOptions options);

  const Scope& scope() const { return options_.scope; }
  Results& results() { return results_; }
  KnownFailures& known() { return options_.known; }
  bool should_stop() const { return results_.stopped_early; }

  // Judges one answer and counts it.
  void add_answer(std::string_view case_id, const Request& request, const Reply& expected,
                  const Reply& got, ShapeCell cell = {});
  // Counts a case that is judged already.
  void add_trial(std::string_view case_id, Part part, const Trial& trial);
  // Offers a shrunken form of a failure that is counted already.
  void add_example(std::string_view case_id, Part part, const Trial& trial);
  void add_skipped(Part part) { ++results_.parts[index_of(part)].skipped; }
  // Notes which operations a codec lacks.
  void set_offered(const OpSet& offered);

  // The first finding that is within the scope.
  const Finding* first_counted(Part part, const Trial& trial) const;

  // Asks a fresh codec for each failure's example, to find those that depend on earlier requests.
  void confirm_examples(Subject& subject);
  // `again` gives the command that repeats a rule's failure.
  Results finish(const std::function<std::string(Rule, const Example&)>& again);

 private:
  struct Specimen {
    Finding finding;
    std::string case_id;
    std::vector<Exchange> transcript;
    std::size_t size = 0;
    bool known = false;
    bool needs_history = false;
  };
  struct Case {
    std::string_view id;
    Part part;
    const Judgement& judgement;
    const Request* request;  // if the case is a single one
    ShapeCell cell;
  };

  Part part_for(const Case& judged, Rule rule) const;
  // Returns the findings that count, each with whether it is a known failure.
  std::vector<std::pair<const Finding*, bool>> count(const Case& judged);
  void note_symptoms(const Finding& finding, const OpSet& wrong_ops);
  void consider(const Finding& finding, bool known, std::string_view case_id,
                std::span<const Exchange> transcript, bool needs_history);
  void confirm(Specimen& specimen, Subject& subject);

  RunOptions options_;
  Results results_;
  Evidence evidence_;
  std::map<Rule, Symptoms> symptoms_;
  std::map<Rule, std::vector<std::string>> case_ids_;
  std::map<Rule, Specimen> specimens_;
};

}  // namespace posewire::suite
