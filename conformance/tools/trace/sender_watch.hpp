// Holds a sender to the rules that a capture can show. A capture may start late and lose packets,
// so the sender is blamed only for what nothing that is missing could explain.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "trace/traced.hpp"

namespace posewire::suite {

inline constexpr std::size_t kRememberedTicks = 256;

class SenderWatch {
 public:
  explicit SenderWatch(std::vector<SenderFault>& faults) : faults_(faults) {}

  // What the capture shows.
  void note_read(Tick tick);
  // Each that is not stale. `follows_gap` says that a message before it was missed.
  void note_snapshot(Tick tick, ByteSpan bytes, bool follows_gap);
  // Whether another snapshot came with this one's tick.
  bool repeats_a_tick(Tick tick, ByteSpan bytes);
  void note_missed_up_to(Tick tick);  // snapshots that were not seen, or not read to their end
  void note_acknowledgement(Tick tick, bool after_gap);
  void note_acknowledgements_missed_up_to(Tick tick);

  bool missed_any() const { return missed_up_to_.has_value(); }
  bool missed_since(Tick tick) const;
  bool was_repeated(Tick tick) const;
  // A slow frame skips ticks and repeats the last, and the repeat may be what was missed.
  bool may_have_been_repeated(Tick tick) const;
  // True too for a snapshot that is too old to remember.
  bool acknowledged(Tick tick) const;
  // Whether a snapshot that was missed, from `tick` on, may have reached the client.
  bool client_may_know_more_since(Tick tick) const;

  void blame(Rule rule, std::uint64_t packet, const std::string& what,
             std::optional<Rule> cause = std::nullopt, bool may_be_a_repeat = false);

  // A fault in the snapshot of `tick`, unless an acknowledgement for one from `since` on was
  // missed. Later acknowledgements tell.
  struct Suspicion {
    Rule rule;
    std::uint64_t packet = 0;
    std::string what;
    Tick since = 0;
    Tick tick = 0;
    std::optional<Rule> cause;
    bool may_be_a_repeat = false;
    std::uint64_t acknowledgements_before = 0;
  };
  void suspect(Suspicion suspicion);
  // Those that no acknowledgement has confirmed or cleared.
  std::uint64_t unsettled() const { return dropped_suspicions_ + suspicions_.size(); }

  // SND-6, for each snapshot that is applied. `gone` are the removals of entities that were held.
  void check_removals(std::uint64_t packet, Tick tick, const std::vector<Entity>& listed,
                      const std::vector<Entity>& gone);
  void note_new_entity(Entity entity);

 private:
  struct ReadSnapshot {
    Tick tick = 0;
    bool read = false;
    bool acknowledged = false;
  };
  struct SeenTick {
    std::optional<Tick> tick;
    std::size_t digest = 0;
    bool skips_ticks = false;
    bool is_beside_a_gap = false;
    bool repeated = false;
  };
  struct OwedRemoval {
    Entity entity;
    Tick since;  // no earlier snapshot can have listed it
    Tick listed;
  };

  bool acknowledgement_missed_since(Tick tick) const;
  void settle();

  std::vector<SenderFault>& faults_;
  std::array<ReadSnapshot, kRememberedTicks> snapshots_{};
  std::array<SeenTick, kRememberedTicks> ticks_{};
  std::optional<Tick> last_seen_;
  std::optional<Tick> missed_up_to_;
  std::optional<Tick> acknowledgements_missed_up_to_;
  std::optional<Tick> newest_acknowledged_;
  std::uint64_t acknowledgements_ = 0;
  std::deque<Suspicion> suspicions_;
  std::uint64_t dropped_suspicions_ = 0;
  std::vector<OwedRemoval> owed_;
  std::optional<Tick> previous_tick_;
};

}  // namespace posewire::suite
