// The one way to the game. Every datagram passes here, so this keeps a run within its limits.
#pragma once

#include "live/live.hpp"
#include "platform/process.hpp"
#include "platform/socket.hpp"

namespace posewire::suite {

// The run cannot go on.
struct LineDown {
  std::string why;
  bool peer_is_gone = false;  // it crashed, or fell silent
  std::string last_words;
  bool is_a_flood = false;

  Message message(const std::string& when) const;
};

class Line {
 public:
  explicit Line(const LiveOptions& options) : options_(options) {}

  void use(UdpSocket socket);
  Endpoint local() const { return local_; }
  // Starts the user's command, if there is one.
  void start_game(std::uint16_t port);

  // Nothing is sent elsewhere. Until it is set, datagrams from anyone are returned.
  std::optional<Endpoint> peer;
  std::function<void(const CapturedPacket&)> on_packet;

  void send(ByteSpan datagram);
  // It waits a few milliseconds at most. Throws LineDown.
  std::optional<UdpSocket::Arrival> receive();
  // Takes its sender for the peer.
  void adopt(const UdpSocket::Arrival& arrival);

  bool is_drained() const { return read_since_dry_ == 0; }
  std::uint64_t packets() const { return packets_; }  // as a recording numbers them
  std::size_t longest_datagram() const { return longest_; }

 private:
  void check_limits();
  std::optional<UdpSocket::Arrival> next_arrival();
  void note(const Endpoint& from, const Endpoint& to, ByteSpan datagram);

  const LiveOptions& options_;
  std::optional<Process> game_;
  std::optional<UdpSocket> socket_;
  Endpoint local_;
  Stopwatch clock_;
  std::optional<Stopwatch> run_;  // since the peer first spoke
  Seconds next_send_{0};
  Stopwatch this_second_;
  std::size_t arrived_this_second_ = 0;
  std::size_t bytes_this_second_ = 0;
  WaitingTime since_dry_;
  std::size_t read_since_dry_ = 0;
  std::uint64_t packets_ = 0;
  std::size_t longest_ = 0;
};

// Runs `probes`, and judges what holds for a whole run: NET-6, and the size of datagrams.
void run_on(Line& line, LiveFindings& findings, const std::string& role,
            const std::function<void()>& probes);

}  // namespace posewire::suite
