// What happened on a sender's connection so far: the facts that its rules are judged on.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/message.hpp"

namespace posewire::suite {

// An entity's record, from some step until it changes.
struct Version {
  std::size_t since = 0;
  Record record{};
  std::optional<Word> hash;  // computed when it is needed
};

struct SentRecord {
  std::size_t step = 0;
  Tick captured = 0;
  Version version;
  std::optional<Tick> baseline;  // if it was a delta
};

struct Life {
  Entity entity = 0;
  std::size_t last_step = 0;  // at which it was live
  Pose pose;
  std::vector<Version> versions;  // empty if it never was
  std::vector<SentRecord> sent;
  bool held = false;  // by a receiver that got every snapshot; it holds the last that was sent
  int steps_unsettled = 0;
  int steps_passed_over = 0;

  // Null if it was not live at that step.
  const Version* at(std::size_t step) const;
  bool sent_at(std::size_t step) const { return !sent.empty() && sent.back().step == step; }
};

struct LoggedStep {
  Tick tick = 0;
  std::size_t bits = 0;  // 0 if nothing was sent
  std::set<Entity> removals;
  std::optional<std::size_t> first_acknowledged;  // at which step
  std::optional<std::size_t> last_acknowledged;
};

struct SenderLog {
  explicit SenderLog(const op::Send& request);

  // Takes in the step's acknowledgements and its world.
  void begin(const SendStep& next);

  std::size_t now() const { return steps.size() - 1; }
  std::optional<std::size_t> step_at(Tick tick) const;
  bool is_live(const Life& life) const { return !life.versions.empty() && life.last_step == now(); }
  bool is_acknowledged(const SentRecord& sent) const {
    return steps[sent.step].last_acknowledged.has_value();
  }
  // Records with one hash count as one, because confusing them is only SND-9's concern.
  bool look_alike(Version& a, Version& b) const;

  // The terms of spec/snapshot.md, for the step that has begun.
  bool removals_fit() const { return removal_bits_ <= budget_bits; }
  bool everything_fits() const;
  bool has_room() const;

  Replicator replicator;
  std::size_t budget_bits;
  std::vector<LoggedStep> steps;
  std::unordered_map<Entity, Life> lives;
  std::vector<Life*> live;
  std::map<Entity, std::size_t> owed;  // removals, and the step at which each entity went
  bool last_was_acknowledged = true;   // or nothing was sent
  bool entities_changed = false;       // since the last step
  bool records_changed = false;

 private:
  void take_acknowledgement(Tick tick);
  int worst_delta_excess(const Life& life) const;

  std::set<Entity> gone_unsent_;  // and whose removal nobody has acknowledged
  std::size_t removal_bits_ = 0;
};

}  // namespace posewire::suite
