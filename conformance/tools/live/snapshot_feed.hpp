// Sends made snapshots to a client, and learns from its acknowledgements which it applied.
#pragma once

#include "live/connection.hpp"

namespace posewire::suite {

// Far from a game's own numbers. Their varints have three bytes, so each removal moves a snapshot's
// end on by one bit.
inline constexpr Entity kFirstProbeEntity = 0x1F0000;
inline constexpr Entity kFirstUnknownEntity = 0x1E0000;
inline constexpr Tick kFirstProbeTick = 1000;

// A snapshot with at most one entry, whose values are all zeros. So a pose has the count 0, and
// turns no joint.
struct Probe {
  std::vector<Entity> removals;
  std::optional<Entity> entity;
  Word wire_index = 0;
  std::optional<Tick> captured;  // if not at the snapshot's tick
  std::optional<Tick> baseline;  // for a delta
  int body_bits = 0;
  std::optional<int> set_bit;  // in the body
  // Zeros after its end let any table read it. With none, removals are added until it ends on a
  // byte, so that a reader which wants one bit more must refuse it.
  std::optional<std::size_t> padding = 0;

  Bytes bytes(Tick tick) const;
};

class SnapshotFeed {
 public:
  using Maker = std::function<Bytes(Tick)>;
  enum class Fragments { in_order, reversed, first_alone };

  SnapshotFeed(Line& line, Connection& connection) : line_(line), connection_(connection) {}

  void take_message(ByteSpan message);
  // Whether it acknowledges each snapshot as the engine's sample does. It learns how long that
  // takes.
  bool calibrate();

  Tick next_tick() { return ++connection_.tick; }
  void leap_to(Tick tick) { connection_.tick = tick; }
  // The first of as many new ticks as `takes_any` uses.
  Tick reserve_ticks();
  Entity new_entity() { return next_entity_++; }
  std::vector<Entity> entities() const;

  void send(const Bytes& snapshot, Fragments order = Fragments::in_order);
  // Waits until the client has dealt with all that was sent, or has acknowledged `tick`.
  void catch_up(std::optional<Tick> tick = std::nullopt);
  // A client may answer all that it gets in one frame with one acknowledgement.
  bool await_next_frame(const Connection::Condition& until);
  // Waits so that a network which reorders cannot put what follows before what was sent.
  void keep_order();
  // Waits for as long as the slowest acknowledgement took.
  void linger(const Connection::Condition& until);
  bool is_acknowledged(Tick tick) const { return acknowledged_.contains(tick); }

  // False may be due to loss.
  bool applies(const Bytes& snapshot, Fragments order = Fragments::in_order);
  // Sends it under so many new ticks at once. It is true only on a link that keeps all in order.
  bool applies_all(const Maker& make, int count);
  // Sends it under new ticks until it is applied, and gives that tick.
  std::optional<Tick> settle(const Maker& make, int tries = 8);
  // Sends it under several ticks, from `first` on. Gives the packet of one that is acknowledged.
  std::optional<std::uint64_t> takes_any(const Maker& make, Tick first,
                                         Fragments order = Fragments::in_order);
  std::uint64_t last_packet() const { return last_packet_; }

 private:
  Line& line_;
  Connection& connection_;
  std::set<Tick> acknowledged_;
  Seconds slowest_{0.02};
  Entity next_entity_ = kFirstProbeEntity;
  std::uint64_t last_packet_ = 0;
};

}  // namespace posewire::suite
