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
  void note_read(Tick tick, ByteSpan bytes);
  // Whether another snapshot was read with this one's tick.
  bool repeats_a_tick(Tick tick, ByteSpan bytes);
  void note_missed_up_to(Tick tick);  // snapshots that were not seen, or not read to their end
  void note_acknowledgement(Tick tick, bool after_gap);
  void note_acknowledgements_missed_up_to(Tick tick);

  bool missed_since(Tick tick) const;
  bool was_repeated(Tick tick) const;
  // True too for a snapshot that is too old to remember.
  bool acknowledged(Tick tick) const;
  // Whether a snapshot that was missed, from `tick` on, may have reached the client.
  bool client_may_know_more_since(Tick tick) const;

  void blame(Rule rule, std::uint64_t packet, const std::string& what,
             std::optional<Rule> cause = std::nullopt);

  // A fault in the snapshot of `tick`, unless an acknowledgement for one from `since` on was
  // missed. Later acknowledgements tell.
  struct Suspicion {
    Rule rule;
    std::uint64_t packet = 0;
    std::string what;
    Tick since = 0;
    Tick tick = 0;
    std::optional<Rule> cause;
  };
  void suspect(Suspicion suspicion);

  // SND-6, for each snapshot that is applied. `gone` are the removals of entities that were held.
  void check_removals(std::uint64_t packet, Tick tick, const std::vector<Entity>& listed,
                      const std::vector<Entity>& gone);
  void note_new_entity(Entity entity);

 private:
  struct ReadSnapshot {
    Tick tick = 0;
    bool read = false;
    bool acknowledged = false;
    bool repeated = false;
    std::size_t digest = 0;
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
  std::optional<Tick> missed_up_to_;
  std::optional<Tick> acknowledgements_missed_up_to_;
  std::optional<Tick> newest_acknowledged_;
  std::deque<Suspicion> suspicions_;
  std::vector<OwedRemoval> owed_;
  std::optional<Tick> previous_tick_;
};

}  // namespace posewire::suite
