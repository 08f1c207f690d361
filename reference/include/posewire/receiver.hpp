// spec/snapshot.md: the receiver, for a game that sends only poses.
//
// It is the receiver of mixed.hpp with one type, so read that one for the rules.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "posewire/mixed.hpp"

namespace posewire {

// A snapshot that would leave more than `max_entities` is refused. A refusal changes nothing.
class Receiver {
 public:
  static constexpr std::size_t kDefaultMaxEntities = 4096;

  explicit Receiver(const Replicator& replicator, std::size_t max_entities = kDefaultMaxEntities)
      : table_(replicator.table), receiver_(poses_alone(replicator), max_entities) {}

  Result<Reception> receive(std::span<const std::uint8_t> bytes);

  // The tick to acknowledge.
  std::optional<Tick> last_applied() const { return receiver_.last_applied(); }
  std::map<Entity, Pose> poses() const;

 private:
  Table table_;
  MixedReceiver receiver_;
};

}  // namespace posewire
