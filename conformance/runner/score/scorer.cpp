#include "score/scorer.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace posewire::suite {

Scorer::Scorer(RunOptions options) : options_(std::move(options)), evidence_(scope().level()) {
  results_.suite_version = kSuiteVersion;
  results_.level = scope().level();
  results_.budget = budget();
  results_.only = scope().only();
  results_.role = scope().role();
  results_.layout = scope().layout().label();
  results_.has_poses = scope().layout().has_poses();
  for (const Part part : kParts)
    results_.parts[index_of(part)].in_scope =
        scope().runs(part) && !(part == Part::sender && scope().role() == Role::decoder) &&
        !(part == Part::receiver && scope().role() == Role::encoder);
}

void Scorer::set_offered(const OpSet& offered) {
  options_.scope.adapt_to(offered);
  for (const Part part : kParts) {
    PartResult& result = results_.parts[index_of(part)];
    result.required = scope().requires_part(part);
    result.through_receiver = scope().is_through_receiver(part);
    for (const Op op : Op::all()) {
      if (!op.serves(scope().role())) continue;
      if (const std::optional<Part> own = part_of(op); !own || !serves(*own, part)) continue;
      if (offered.test(op.index())) {
        result.partly_offered = true;
      } else {
        result.missing_ops.emplace_back(op.name());
      }
    }
    result.partly_offered = result.partly_offered && !result.missing_ops.empty();
  }
}

void Scorer::note(const std::string& text) {
  if (std::count(results_.notes.begin(), results_.notes.end(), text) == 0)
    results_.notes.push_back(text);
}

void Scorer::add(const JudgedCase& judged) {
  if (judged.skipped) {
    ++results_.parts[index_of(scope().part_for(judged.part, "PRO-1"))].skipped;
    return;
  }
  if (judged.judgement.stopped_at_a_refusal && !judged.exchanges.empty()) {
    results_.not_judged = {"RCV-12"};
    note(
        fmt::format("`{}` stops at a refused snapshot. That conforms, but leaves untested what a "
                    "game does next: "
                    "whether it survives, and takes the refused tick or records as applied "
                    "(RCV-12). To have that judged, see "
                    "spec/adapter-protocol.md#after-a-refusal",
                    judged.exchanges[0].request.op().name()));
  }
  known().note_run(judged.id, judged.judgement, scope().level());
  std::vector<FindingInScope> in_scope = findings_in_scope(judged, scope());
  evidence_.add(judged);
  for (FindingInScope& scoped_finding : in_scope) {
    scoped_finding.known = known().excuses(judged.id, scoped_finding.finding->rule);
    examples_.add(judged, scoped_finding);
  }
  examples_.note_asked(judged);
  tally(judged, in_scope, scope(), results_);
  results_.stopped_early = options_.fail_fast && results_.total.failed > 0;
}

void Scorer::explain_failures(Subject* subject, const Variant& hidden) {
  Inquiry inquiry(subject, scope(), budget(), results_.seed);
  if (subject != nullptr) examples_.settle(inquiry, evidence_);
  results_.failures = examples_.failures();
  results_.causes.clear();
  diagnose(results_, examples_.counterexamples(), evidence_, inquiry, hidden);
  is_explained_ = true;
}

Results Scorer::finish(const std::function<std::string(const Failure&)>& again) {
  if (!is_explained_) explain_failures(nullptr);
  for (Failure& failure : results_.failures) failure.example.again = again ? again(failure) : "";
  (known().only_watched() ? results_.watched_entries : results_.known_entries) =
      known().entries(scope(), results_.is_replay);
  results_.seconds = stopwatch_.elapsed().count();
  return std::move(results_);
}

}  // namespace posewire::suite
