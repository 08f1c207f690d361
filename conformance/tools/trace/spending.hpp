// Where a connection's bits go, and who goes without.
#pragma once

#include <map>

#include "trace/snapshot_parser.hpp"
#include "trace/traced.hpp"

namespace posewire::suite {

class Spending {
 public:
  // One for each entity and type that is alive.
  struct Account {
    TypeCost* type = nullptr;
    EntityCost* entity = nullptr;
    // The next entry and the last, when it was last sent. A budget cuts off a snapshot's end, so
    // while one of these is sent, this one is at rest and does not starve.
    std::array<const EntityCost*, 2> behind{};
  };

  Spending(TracedConnection& connection, const TraceOptions& options);

  Account open(RecordKey key, const Lanes& lanes);
  // Each applied snapshot starts with this. It returns true if a long run of full snapshots ends
  // here; then call note_wait() for every account, and after that end_run().
  bool start_snapshot(std::size_t bytes, double seconds);
  void note_wait(const Account& account) const;
  void end_run();
  void charge(Account& account, const Account& next, const Account& last, const ParsedEntry& entry,
              std::span<const ParsedLane> lanes);
  void list_the_starving(const GameTypes& types);

 private:
  void widen_intervals();

  TracedConnection& connection_;
  TraceOptions options_;
  std::size_t largest_entry_bits_ = 0;
  std::size_t interval_ = 0;
  std::uint64_t snapshot_ = 0;
  std::uint64_t last_with_room_ = 0;
  bool has_room_ = true;
  bool was_long_full_ = false;
};

}  // namespace posewire::suite
