// Finds a game's connections among a capture's packets, and follows each.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "trace/capture.hpp"
#include "trace/follower.hpp"

namespace posewire::suite {

struct TraceOptions {
  std::optional<std::uint16_t> port;
  std::optional<std::size_t> budget;  // in bytes
};

// For what needs more than the results.
class TraceObserver {
 public:
  struct Delivered {
    const TracedConnection& connection;
    const Follower& follower;
    const Fragment& last_fragment;
    const FollowedSnapshot& snapshot;
  };

  virtual ~TraceObserver() = default;
  // The connection is null if the packet belongs to none.
  virtual void on_packet(const CapturedPacket& /*packet*/, const TracedConnection* /*connection*/) {
  }
  virtual void on_snapshot(const Delivered& /*delivered*/) {}
};

class Tracer {
 public:
  Tracer(GameTypes types, TraceOptions options, std::vector<TraceObserver*> observers = {});
  ~Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;

  void add(const CapturedPacket& packet);
  Traced finish();

 private:
  struct Peers;
  using Ends = std::pair<Endpoint, Endpoint>;  // in ascending order

  Peers* peers_of(const CapturedPacket& packet, const Datagram& datagram);
  void take_datagram(Peers& peers, const CapturedPacket& packet, const Datagram& datagram);
  void take_from_client(Peers& peers, const Fragment& fragment, const Channel::Delivery& delivery);
  void take_from_server(Peers& peers, const CapturedPacket& packet, const Fragment& fragment,
                        const Channel::Delivery& delivery);
  void close(Peers& peers);

  Traced traced_;
  TraceOptions options_;
  std::vector<TraceObserver*> observers_;
  SnapshotParser parser_;
  std::map<Ends, std::unique_ptr<Peers>> open_;
  std::size_t opened_ = 0;
};

Traced trace_capture(const std::string& path, GameTypes types, const TraceOptions& options,
                     std::vector<TraceObserver*> observers = {});

}  // namespace posewire::suite
