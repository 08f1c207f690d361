#include "live/snapshot_feed.hpp"

#include <algorithm>
#include <numeric>

#include "live/datagrams.hpp"

namespace posewire::suite {
namespace {

// At a loss of 10 %, a client that takes them all is missed about once in 20,000.
constexpr Word kTicksOfARefusal = 5;
constexpr Seconds kLongestFrame{0.05};
constexpr Seconds kLongestReordering{0.15};

Tick tick_of(const Bytes& snapshot) { return static_cast<Tick>(little_endian(snapshot, 0, 4)); }

}  // namespace

Bytes Probe::bytes(Tick tick) const {
  for (std::vector<Entity> listed = removals;;
       listed.push_back(kFirstUnknownEntity + static_cast<Word>(listed.size()))) {
    BitWriter out;
    write_opening(out, tick, listed);
    if (entity) {
      Timing timing;
      if (captured) timing.age = tick - *captured;
      if (baseline) timing.distance = captured.value_or(tick) - *baseline;
      write_entry_head(out, *entity, wire_index, timing);
      for (int bit = 0; bit < body_bits; ++bit) out.write(bit == set_bit ? 1 : 0, 1);
    }
    out.write(0, 1);
    if (!padding && out.bits_written() % 8 != 0) continue;
    Bytes all = out.bytes();
    all.resize(all.size() + padding.value_or(0));
    return all;
  }
}

void SnapshotFeed::take_message(ByteSpan message) {
  if (const std::optional<Tick> tick = acknowledgement_in(message)) acknowledged_.insert(*tick);
}

Tick SnapshotFeed::reserve_ticks() {
  const Tick first = next_tick();
  leap_to(first + kTicksOfARefusal - 1);
  return first;
}

std::vector<Entity> SnapshotFeed::entities() const {
  std::vector<Entity> all(next_entity_ - kFirstProbeEntity);
  std::iota(all.begin(), all.end(), kFirstProbeEntity);
  return all;
}

// A client that acknowledges only now and then never gets five in a row. One that is still loading
// may answer pings for a while before it takes snapshots.
bool SnapshotFeed::calibrate() {
  constexpr std::size_t kInARow = 5;
  std::vector<Seconds> times;
  const Stopwatch since_welcome;
  for (int missed = 0; times.size() < kInARow;) {
    if (missed >= 10 && since_welcome.elapsed() > Seconds(8)) return false;
    const Stopwatch watch;
    const Tick tick = next_tick();
    send(Probe().bytes(tick));
    catch_up(tick);
    if (connection_.wait(Seconds(0.25), [&] { return is_acknowledged(tick); })) {
      times.push_back(watch.elapsed());
    } else {
      times.clear();
      ++missed;
    }
  }
  std::ranges::sort(times);
  slowest_ = std::max(slowest_, times[kInARow - 2]);  // the slowest of all may have met a hitch
  return true;
}

// The client drops the second copy of a datagram, if it gets the first.
void SnapshotFeed::send(const Bytes& snapshot, Fragments order) {
  std::vector<Bytes> datagrams =
      connection_.datagrams_for(kUnreliableChannel, snapshot_message(snapshot));
  if (order == Fragments::reversed) std::ranges::reverse(datagrams);
  if (order == Fragments::first_alone) datagrams.resize(1);
  last_packet_ = line_.packets() + 1;
  for (const Bytes& datagram : datagrams) {
    if (order == Fragments::reversed && &datagram != datagrams.data()) keep_order();
    line_.send(datagram);
    line_.send(datagram);
  }
}

// A ping is answered after the snapshots that went before it.
void SnapshotFeed::catch_up(std::optional<Tick> tick) {
  const Word first = connection_.ping();
  const auto is_done = [&] {
    return connection_.has_pong_since(first) || (tick && is_acknowledged(*tick));
  };
  connection_.ping();
  for (Seconds waited{0}; !connection_.wait(2 * slowest_, is_done); connection_.ping()) {
    if ((waited += 2 * slowest_) > Seconds(10))
      throw LineDown{"the game answered no ping for 10 s", true};
  }
}

bool SnapshotFeed::await_next_frame(const Connection::Condition& until) {
  return connection_.wait(std::min(slowest_, kLongestFrame), until);
}

void SnapshotFeed::keep_order() { connection_.wait(kLongestReordering); }

void SnapshotFeed::linger(const Connection::Condition& until) {
  connection_.wait(1.25 * slowest_, until);
}

bool SnapshotFeed::applies(const Bytes& snapshot, Fragments order) {
  const Tick tick = tick_of(snapshot);
  for (int round = 0; round < 2 && !is_acknowledged(tick); ++round) {
    send(snapshot, order);
    catch_up(tick);
  }
  linger([&] { return is_acknowledged(tick); });
  return is_acknowledged(tick);
}

bool SnapshotFeed::applies_all(const Maker& make, int count) {
  std::vector<Tick> ticks;
  for (int i = 0; i < count; ++i) send(make(ticks.emplace_back(next_tick())));
  catch_up(ticks.back());
  return std::ranges::all_of(ticks, [&](Tick tick) { return is_acknowledged(tick); });
}

std::optional<Tick> SnapshotFeed::settle(const Maker& make, int tries) {
  for (int tried = 0; tried < tries; ++tried) {
    if (const Tick tick = next_tick(); applies(make(tick))) return tick;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> SnapshotFeed::takes_any(const Maker& make, Tick first,
                                                     Fragments order) {
  std::map<Tick, std::uint64_t> packets;
  std::optional<std::uint64_t> taken;
  const auto is_taken = [&] {
    for (const auto& [tick, packet] : packets) {
      if (!taken && is_acknowledged(tick)) taken = packet;
    }
    return taken.has_value();
  };
  for (Word round = 0; round < kTicksOfARefusal; ++round) {
    if (round > 0 && await_next_frame(is_taken)) return taken;
    const Tick tick = first + round;
    send(make(tick), order);
    packets[tick] = last_packet_;
  }
  catch_up(first + kTicksOfARefusal - 1);
  linger(is_taken);
  return taken;
}

}  // namespace posewire::suite
