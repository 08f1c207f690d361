// spec/snapshot.md: the sender
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "posewire/snapshot.hpp"

namespace posewire {

inline constexpr std::size_t kBudgetBits = 9600;  // unless a game chooses another
inline constexpr std::size_t kEmptySnapshotBits = kTickBits + 2;

// One of many right senders. It repeats a record on every tick until it knows that the receiver
// holds it, and serves the entities that have waited longest first.
class Sender {
 public:
  // An acknowledgement for a snapshot older than this many counts as lost.
  static constexpr std::size_t kRememberedSnapshots = 1024;

  explicit Sender(const Replicator& replicator, std::size_t budget_bits = kBudgetBits)
      : replicator_(replicator), budget_bits_(budget_bits) {}

  void acknowledge(Tick tick);

  // Call once a tick. Returns the snapshot, if there is anything to say.
  std::optional<Bytes> send(Tick tick, const std::map<Entity, Pose>& world);

 private:
  using Step = std::uint64_t;  // counts calls to send(); unlike a tick it never wraps

  struct SentRecord {
    Step step;
    Tick tick;
    Record record;
    bool acknowledged = false;
  };
  struct Tracked {
    std::deque<SentRecord> sent;  // the last 16, oldest first; never empty
    Step same_since = 0;          // every record sent from this step on equals the last one
    bool delivered = false;       // one of those was acknowledged
  };
  struct SentSnapshot {
    Step step;
    Tick tick;
    std::vector<Entity> removals;
    std::vector<Entity> entities;
  };

  void note_departures(const std::map<Entity, Pose>& world);
  std::vector<Entity> entities_owed(const std::map<Entity, Pose>& world) const;
  SnapshotRecord encode(Tick tick, Entity entity, const Record& record) const;
  void remember(Tick tick, Entity entity, const Record& record);

  Replicator replicator_;
  std::size_t budget_bits_;
  Step step_ = 0;
  std::map<Entity, Tracked> tracked_;
  std::map<Entity, Step> removals_owed_;  // and the step at which each went
  std::deque<SentSnapshot> sent_snapshots_;
};

}  // namespace posewire
