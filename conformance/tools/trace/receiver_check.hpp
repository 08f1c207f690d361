// Gives a capture's snapshots to the user's receiver, and finds the first that it gets wrong.
//
// An adapter keeps nothing between requests, so the snapshots go in runs. Each run opens with made
// snapshots that carry, whole, the baselines that it takes from before.
#pragma once

#include <set>

#include "judges/judge.hpp"
#include "subject/subject.hpp"
#include "trace/tracer.hpp"

namespace posewire::suite {

class ReceiverCheck : public TraceObserver {
 public:
  // Throws InputError if the subject offers no receiver for these types.
  ReceiverCheck(Subject& subject, GameTypes types);

  void on_snapshot(const Delivered& delivered) override;
  ReceiverOutcome finish();

 private:
  struct Run {
    std::vector<Follower::Remembered> before;
    std::optional<Tick> last_applied_before;
    std::set<std::pair<RecordKey, Tick>> baselines;
    std::set<RecordKey> held;
    std::size_t held_bytes = 0;
    std::size_t reply_bytes = 0;
    std::vector<Bytes> snapshots;
    std::vector<std::uint64_t> packets;
  };
  struct Attempt {
    std::size_t snapshots = 0;
    Exchange exchange;
    Judgement judgement;

    bool differs() const { return !judgement.findings().empty(); }
  };

  Bytes readable_part(const FollowedSnapshot& snapshot, Run& run) const;
  std::vector<Bytes> opening_of(const Run& run) const;
  void ask(std::size_t connection, const Run& run);
  Attempt attempt_with(const std::vector<Bytes>& snapshots);
  Attempt attempt(const Request& request);
  void shrink(Attempt& wrong);

  Subject& subject_;
  GameTypes types_;
  std::optional<Word> poses_alone_;  // their wire index, if the subject offers only `receive`
  std::map<std::size_t, Run> runs_;  // by connection
  ReceiverOutcome outcome_;
  std::optional<Attempt> wrong_;
};

}  // namespace posewire::suite
