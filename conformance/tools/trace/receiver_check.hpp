// Gives a capture's snapshots to the user's codec, and finds the first that it gets wrong.
//
// An adapter keeps nothing between requests, so the snapshots go in runs. Each run opens with made
// snapshots that carry, whole, the baselines that it takes from before. What the receiver then
// holds goes on to the codec's own decoding.
#pragma once

#include <set>

#include "trace/own_decoding.hpp"
#include "trace/tracer.hpp"

namespace posewire::suite {

class ReceiverCheck : public TraceObserver {
 public:
  // Throws InputError if the subject offers nothing that reads these types.
  ReceiverCheck(Subject& subject, GameTypes types, const TraceOptions& options = {},
                Level level = Level::wire);

  // If it is set, it gets what the codec makes of each pose, after the first difference too.
  std::function<void(std::uint64_t packet, Entity, const Rotations&)> on_pose;

  void on_snapshot(const Delivered& delivered) override;
  void on_resume(const TracedConnection& connection, const Follower& follower) override;
  ReceiverOutcome finish();

 private:
  struct Carried {
    std::size_t step = 0;
    RecordKey key;
    Values right;
    RecordInHand own;
    bool is_held = true;  // by the receiver
  };
  struct Run {
    std::vector<Follower::Remembered> before;
    std::optional<Tick> last_applied_before;
    std::set<std::pair<RecordKey, Tick>> baselines;
    std::set<RecordKey> held;
    std::size_t held_bytes = 0;
    std::size_t reply_bytes = 0;
    std::vector<Bytes> snapshots;
    std::vector<std::uint64_t> packets;
    std::vector<Carried> carried;  // the poses and the transforms
  };

  Bytes readable_part(const FollowedSnapshot& snapshot, Run& run) const;
  void note_carried(const ParsedSnapshot& snapshot, Run& run) const;
  std::vector<Bytes> opening_of(const Run& run) const;
  void ask(std::size_t connection, Run& run);
  void ask_receiver(std::size_t connection, Run& run);
  void take_held(const Reply& reply, std::size_t opening, Run& run) const;
  JudgedAnswer attempt_with(std::span<const Bytes> snapshots);
  void note_difference(ReceiverOutcome::Difference difference, JudgedAnswer wrong);
  void shrink(JudgedAnswer& wrong);

  Subject& subject_;
  GameTypes types_;
  TraceOptions options_;
  Level level_;
  std::optional<Word> poses_alone_;  // their wire index, if the subject offers only `receive`
  std::map<std::size_t, Run> runs_;  // by connection
  ReceiverOutcome outcome_;
  std::optional<JudgedAnswer> wrong_;
};

}  // namespace posewire::suite
