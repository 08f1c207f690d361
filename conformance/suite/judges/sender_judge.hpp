// A sender is judged by its rules alone: the reference's bytes play no part. sender.cpp has the
// rules on what a snapshot says, and sender_delivery.cpp those on what it must not leave out.
#pragma once

#include "judges/judgement.hpp"
#include "judges/sender_log.hpp"

namespace posewire::suite {

class SenderJudge {
 public:
  SenderJudge(const op::Send& request, Judgement& judgement)
      : request_(request), judgement_(judgement), log_(request) {}

  // False once the snapshots can no longer be followed.
  bool judge_step(const SendStep& next, const std::optional<Bytes>& bytes);

 private:
  LoggedStep& step() { return log_.steps.back(); }
  const Table& table() const { return log_.replicator.table; }
  void fail(Rule rule, const Life* life, const std::string& what);

  bool judge_snapshot(const Bytes& bytes);
  bool judge_record(const SnapshotRecord& entry, Tick captured);
  void judge_delta(const Life& life, const Delta& delta);
  void judge_flags(const Life& life, const Delta& sent, const Delta& least);
  void judge_choice(const Life& life);

  void judge_delivery();
  void judge_removals();
  void judge_good_connection();
  void judge_resending();
  void judge_convergence();
  void judge_progress();
  void judge_arrival();
  void judge_fairness();
  // The first entity on which a receiver that got every snapshot is wrong.
  const Life* first_wrong(bool forgive_hashes);
  bool is_news(Life& life) const;
  bool has_arrived(Life& life) const;

  const op::Send& request_;
  Judgement& judgement_;
  SenderLog log_;
  std::set<Entity> held_;
  std::optional<std::size_t> last_overflow_;  // the last step at which the removals did not fit
  bool carries_a_record_ = false;
  bool everything_fits_ = true;
  bool has_room_ = true;
  bool good_connection_ = true;
  std::size_t quiet_steps_ = 0;
  std::size_t quiet_steps_with_room_ = 0;
  std::size_t steps_with_the_same_entities_ = 0;
};

}  // namespace posewire::suite
