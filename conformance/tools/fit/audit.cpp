#include "fit/audit.hpp"

#include <algorithm>
#include <map>

#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kBatch = 250;  // moments that are spread over all the clips
constexpr std::size_t kBatchesInGlance = 4;
constexpr std::size_t kTimesForEachFrame = 8;
constexpr std::size_t kLeastTimes = 12'000;
constexpr std::size_t kMostTimes = 200'000;
constexpr std::size_t kTimesAroundSuspect = 12;
constexpr double kNearWorst = 0.8;

class Auditor {
 public:
  Auditor(const Footage& footage, const ErrorBudget& budget, const JointWidths& widths,
          const AuditScope& scope, Random& random, const KeepSearching& poll)
      : footage_(footage),
        budget_(budget),
        widths_(widths),
        scope_(scope),
        random_(random),
        poll_(poll),
        worst_(scope.limit.value_or(0)) {}

  std::vector<SkinMiss> run() {
    if (scope_.on_frames) look_at_each(footage_.frames());
    if (scope_.between_frames) {
      look_at_each(footage_.other_keys());
      // Each round is four times as fine as the last, so most widths that fail do so early.
      const std::size_t finest =
          scope_.is_glance
              ? kBatch * kBatchesInGlance
              : std::clamp(kTimesForEachFrame * footage_.frames().size(), kLeastTimes, kMostTimes);
      for (std::size_t times = std::max(finest / 64, kBatch); !has_failed();
           times = std::min(4 * times, finest)) {
        look_at_random_times(times);
        if (times == finest) break;
      }
    }
    std::vector<SkinMiss> peaks;
    for (const auto& peak : peaks_) peaks.push_back(peak.second);
    sort_by_descending(peaks, [&](const SkinMiss& miss) { return budget_.share(miss); });
    return peaks;
  }

 private:
  struct Suspect {
    double time = 0;  // as Footage::moment_at() takes it
    double share = 0;
  };

  bool has_failed() const { return scope_.limit && worst_ > *scope_.limit; }
  bool goes_on(std::size_t batch, std::size_t batches) const {
    poll_();
    return batch < batches && !has_failed() && (!scope_.is_glance || batch < kBatchesInGlance);
  }

  // Gives the moment's share of the budget, or 0 if that is not near the worst.
  double look_at(Moment moment) {
    SkinMisses now(widths_.size());
    for (int joint = 0; joint < std::ssize(now); ++joint)
      now[joint].distance = kNearWorst * worst_ * budget_.of(joint);
    footage_.raise_misses(moment, widths_, now);
    double share = 0;
    for (const SkinMiss& miss : now) {
      if (miss.vertex < 0) continue;
      share = std::max(share, budget_.share(miss));
      SkinMiss& peak = peaks_[{moment.clip, static_cast<std::size_t>(4 * moment.frame),
                               static_cast<std::size_t>(miss.joint)}];
      if (miss.distance > peak.distance) peak = miss;
    }
    worst_ = std::max(worst_, share);
    return share;
  }

  void look_at_each(const std::vector<Moment>& moments) {
    const std::size_t batches = moments.size() / kBatch + 1;
    const std::size_t first = random_.below(batches);
    for (std::size_t batch = 0; goes_on(batch, batches); ++batch) {
      for (std::size_t i = (first + batch) % batches; i < moments.size(); i += batches)
        look_at(moments[i]);
    }
  }

  void look_between(double time) {
    if (const double share = look_at(footage_.moment_at(time)); share > 0)
      suspects_.push_back({time, share});
  }

  void look_at_random_times(std::size_t times) {
    for (std::size_t batch = 0; goes_on(batch, times / kBatch); ++batch) {
      for (std::size_t i = 0; i < kBatch; ++i)
        look_between((static_cast<double>(i) + (random_.signed_unit() + 1) / 2) / kBatch);
    }
    // Even after a failure, since a peak makes a better witness than its slope does.
    for (const std::size_t closeness : {1, 4}) {
      sort_by_descending(suspects_, [](const Suspect& suspect) { return suspect.share; });
      const std::size_t count = std::min(suspects_.size(), (has_failed() ? kBatch : times) / 32);
      for (std::size_t i = 0; i < count * kTimesAroundSuspect; ++i)
        look_between(suspects_[i % count].time +
                     random_.signed_unit() / static_cast<double>(times * closeness));
    }
  }

  const Footage& footage_;
  const ErrorBudget& budget_;
  const JointWidths& widths_;
  const AuditScope& scope_;
  Random& random_;
  const KeepSearching& poll_;
  std::map<std::array<std::size_t, 3>, SkinMiss> peaks_;  // by clip, quarter of a frame and joint
  double worst_;
  std::vector<Suspect> suspects_;
};

}  // namespace

std::vector<SkinMiss> audit(const Footage& footage, const ErrorBudget& budget,
                            const JointWidths& widths, const AuditScope& scope, Random& random,
                            const KeepSearching& poll) {
  return Auditor(footage, budget, widths, scope, random, poll).run();
}

SkinMisses misses_on_frames(const Footage& footage, const JointWidths& widths,
                            const KeepSearching& poll) {
  SkinMisses misses(widths.size());
  for (const Moment moment : footage.frames()) {
    poll();
    footage.raise_misses(moment, widths, misses);
  }
  return misses;
}

}  // namespace posewire::suite
