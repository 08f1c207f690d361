// spec/snapshot.md: the receiver
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "posewire/snapshot.hpp"

namespace posewire {

enum class Reception { applied, stale };

// Holds at most `max_entities` entities, of at most 4 kB each. A snapshot that would leave more is
// refused. A refused snapshot changes nothing.
class Receiver {
 public:
  static constexpr std::size_t kDefaultMaxEntities = 4096;

  explicit Receiver(const Replicator& replicator, std::size_t max_entities = kDefaultMaxEntities)
      : replicator_(replicator), max_entities_(max_entities) {}

  Result<Reception> receive(std::span<const std::uint8_t> bytes);

  // The tick to acknowledge. RCV-12: a refused snapshot never shows here.
  std::optional<Tick> last_applied() const { return last_applied_; }
  std::map<Entity, Pose> poses() const;

 private:
  struct Arrival {
    Tick captured;
    Record record;
  };
  using History = std::vector<Arrival>;  // oldest first; the last is the entity's pose
  using Histories = std::map<Entity, History>;

  Result<Histories> histories_after(const Snapshot& snapshot) const;

  Replicator replicator_;
  std::size_t max_entities_;
  std::optional<Tick> last_applied_;
  Histories histories_;
};

}  // namespace posewire
