// Our end of an open connection, as a server or as a client: channels, receipts and pings.
#pragma once

#include <set>

#include "live/line.hpp"
#include "trace/transport.hpp"

namespace posewire::suite {

class Connection {
 public:
  using Condition = std::function<bool()>;

  Connection(Line& line, Word number) : line_(line), number_(number) {}

  std::function<void(ByteSpan message)> on_message;
  std::function<void(const Opening&)> on_opening;
  std::function<void()> on_turn;  // every few milliseconds, while it waits
  bool gives_receipts = true;
  bool may_close = false;  // otherwise a disconnect ends the run
  Tick tick = 0;           // for pings and pongs

  // A message's datagrams, with their sequences taken. The caller sends them.
  std::vector<Bytes> datagrams_for(std::uint8_t channel, const Bytes& message);
  void send(std::uint8_t channel, const Bytes& message, int copies = 1);
  // On channel 0, until it is receipted. It must fit one datagram: the engine can stall on more.
  void send_reliably(const Bytes& message);
  Word ping();
  void leave();

  // These go on with the connection until the condition holds, and say whether it did.
  bool wait(
      Seconds longest, const Condition& until = [] { return false; });
  // It acts again and again, and fails only if the peer has been heard from since the last time.
  bool insist(const std::function<void()>& act, const Condition& until);

  bool has_pong_since(Word ping) const { return !pongs_.empty() && *pongs_.rbegin() >= ping; }
  bool is_closed() const { return is_closed_; }

  // Call it while `gives_receipts` is off.
  bool await_resend();
  // Each of these probes a rule, and gives what is wrong, or nothing.
  std::string probe_resending();  // last, when the peer is known to be awake
  std::string probe_receipts();
  std::string probe_pings();

 private:
  void take(ByteSpan datagram);
  bool may_answer();
  void take_fragment(const Fragment& fragment);

  Line& line_;
  Word number_;
  std::array<std::uint16_t, kChannels> sequences_{};
  std::array<std::uint16_t, kChannels> messages_{};
  std::array<Channel, kChannels> incoming_;
  DatagramCounts counts_;
  Bytes reliable_;  // the latest such datagram
  bool is_receipted_ = true;
  bool peer_has_resent_ = false;
  Stopwatch since_reliable_;
  Stopwatch since_ping_;
  Stopwatch answering_;
  int answers_ = 0;
  WaitingTime silence_;
  std::uint64_t heard_ = 0;
  Word pings_ = 0;
  std::set<Word> pongs_;
  bool is_closed_ = false;
};

}  // namespace posewire::suite
