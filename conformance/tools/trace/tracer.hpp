// Finds a game's connections among a capture's packets, and follows each.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "trace/capture.hpp"
#include "trace/follower.hpp"

namespace posewire::suite {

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
  // The follower has just taken over the records of an earlier connection.
  virtual void on_resume(const TracedConnection& /*connection*/, const Follower& /*follower*/) {}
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
  Peers* open_peers(const CapturedPacket& packet, const Datagram& datagram, bool from_client,
                    std::optional<Word> salt);
  void take_datagram(Peers& peers, const CapturedPacket& packet, const Datagram& datagram);
  void take_from_client(Peers& peers, const Fragment& fragment, const Channel::Delivery& delivery);
  void take_welcome(Peers& peers, const Welcome& welcome);
  void take_from_server(Peers& peers, const CapturedPacket& packet, const Fragment& fragment,
                        const Channel::Delivery& delivery);

  Traced traced_;
  TraceOptions options_;
  std::vector<TraceObserver*> observers_;
  SnapshotParser parser_;
  std::vector<std::unique_ptr<Peers>> all_;
  std::map<Ends, Peers*> latest_;
};

Traced trace_capture(const std::string& path, GameTypes types, const TraceOptions& options,
                     std::vector<TraceObserver*> observers = {});

}  // namespace posewire::suite
