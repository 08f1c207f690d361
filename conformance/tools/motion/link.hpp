// One character, from the reference sender to the reference receiver, over an imperfect link.
#pragma once

#include <cstdint>
#include <deque>

#include "posewire/receiver.hpp"
#include "posewire/sender.hpp"
#include "support/random.hpp"

namespace posewire::suite {

struct LinkQuality {
  double latency_ms = 0;    // each way
  double loss_percent = 0;  // of snapshots, and of acknowledgements

  // From sending a snapshot to the first send that knows of its acknowledgement.
  std::uint64_t round_trip_ticks(double rate) const;
};

class SimulatedLink {
 public:
  struct Outcome {
    std::size_t bits = 0;   // the snapshot's whole bytes; 0 if nothing had to be sent
    bool is_stale = false;  // the receiver does not hold this pose once the snapshot is due
  };

  // Links with one `seed` lose the same ticks, whatever their tables.
  SimulatedLink(const Table& table, const LinkQuality& quality, double rate, std::uint64_t seed);

  Outcome tick(const Pose& pose);

 private:
  bool is_lost();

  Table table_;
  double loss_share_;
  std::uint64_t round_trip_;
  Random random_;
  Sender sender_;
  Receiver receiver_;
  Tick now_ = 0;
  std::deque<Tick> acknowledgements_;  // on their way, oldest first
};

}  // namespace posewire::suite
