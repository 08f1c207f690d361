#pragma once

#include <functional>
#include <memory>

#include "cases/asking.hpp"
#include "properties/property.hpp"
#include "score/scorer.hpp"

namespace posewire::suite {

inline constexpr std::uint64_t kDefaultSeed = 1;

// How much of the exhaustive check is done, from 0 to 1.
using OnProgress = std::function<void(double)>;

struct CheckOptions {
  RunOptions run;
  std::uint64_t seed = kDefaultSeed;
  std::uint64_t cases = kDefaultCases;  // 0 leaves the properties out
  Shard shard;
  // What follows the options in a command that repeats this check, such as {"--", "./adapter"}.
  std::vector<std::string> subject_words;

  bool exhaustive = false;
  int jobs = 1;
  double timeout_seconds = 10;
  std::function<std::unique_ptr<Subject>()> start_job;
  OnProgress on_progress;
};

// Vectors, then properties, then the exhaustive check if it is asked for.
Results run_check(Subject& subject, const CheckOptions& options);
// All of that but the diagnosis.
void run_cases(Subject& subject, const CheckOptions& options, Scorer& scorer);
// For a check that was interrupted before the adapter had started.
Results results_of_nothing(const CheckOptions& options);

// The run's options as they would be typed, but for those that are already `given`.
std::vector<std::string> options_of(const RunOptions& options,
                                    const std::vector<std::string>& given);
// Those that narrow a run to one failure, and let it pass once that is fixed.
std::vector<std::string> options_to_repeat(const Results& results, const Failure& failure);

std::vector<NamedRequest> vector_requests(const Asking& asking, const Shard& shard);
// Puts the golden vectors of this shard to the subject.
void run_vectors(Subject& subject, const Shard& shard, Scorer& scorer);
inline constexpr std::string_view kEndOfInputId = "adapter/end-of-input";
// An adapter's fault that belongs to no request of any part.
JudgedCase fault_between_requests(std::string id, const std::string& complaint, const Scope& scope);
// Tells the known failures which case ids a check can have, and which of them this run includes.
// A replay has no `check`.
void note_all_cases(Scorer& scorer, const CheckOptions* check);

}  // namespace posewire::suite
