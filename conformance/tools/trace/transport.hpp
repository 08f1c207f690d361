// The engine's packets over UDP, and the messages that they carry. spec/transport.md has the
// format. `trace` and `live` both read datagrams with this.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "posewire/snapshot.hpp"
#include "trace/frame.hpp"

namespace posewire::suite {

enum class PacketKind : std::uint8_t {
  none,
  request,
  accept,
  deny,
  disconnect,
  keep_alive,
  message,
  receipt,
  challenge,
  response
};
enum class SessionKind : std::uint8_t { none, join, welcome, reject, ping, pong, payload };

inline constexpr std::size_t kChannels = 4;
inline constexpr std::uint8_t kOrderedChannel = 0;
inline constexpr std::uint8_t kUnreliableChannel = 2;
inline constexpr std::uint8_t kNewestOnlyChannel = 3;
inline constexpr std::size_t kPaddedHandshakeBytes = 64;
inline constexpr std::size_t kMessageHeaderBytes = 12;
inline constexpr std::size_t kMaxFragmentBytes = 1188;
inline constexpr std::size_t kSnapshotPrefixBytes = 2;

PacketKind packet_kind(ByteSpan datagram);
// A request, a challenge, a response, an accept or a deny.
struct Opening {
  PacketKind kind = PacketKind::none;
  Word salt = 0;
  Word value = 0;         // the cookie, the connection or the reason
  bool is_exact = false;  // it has just the length and the padding that the engine gives it
};
std::optional<Opening> opening_in(ByteSpan datagram);
// Of any other packet of the game.
std::optional<Word> connection_in(ByteSpan datagram);

struct Receipt {
  std::uint8_t channel = 0;
  std::uint16_t latest = 0;
  Word earlier = 0;  // bit i: latest - 1 - i has come

  bool covers(std::uint16_t sequence) const;
};
std::optional<Receipt> receipt_in(ByteSpan datagram);

struct Fragment {
  std::uint8_t channel = 0;
  std::uint16_t sequence = 0;
  std::uint8_t index = 0;
  std::uint8_t count = 1;
  ByteSpan data;

  std::uint16_t first_sequence() const { return static_cast<std::uint16_t>(sequence - index); }
};

// Nothing for other packets, and for those that a peer ignores.
std::optional<Fragment> fragment_in(ByteSpan datagram);

SessionKind session_kind(ByteSpan message);
struct Join {
  Word protocol = 0;
  std::uint64_t content_hash = 0;
  Bytes token;
  bool is_well_formed = false;  // beyond its hash too
};
std::optional<Join> join_in(ByteSpan message);
struct Welcome {
  Word player = 0;
  Tick tick = 0;
  Bytes token;
};
std::optional<Welcome> welcome_in(ByteSpan message);
// The reason.
std::optional<int> rejection_in(ByteSpan message);
std::string rejection_text(int reason);  // "reason 2: their content hashes differ"
// Of a ping or a pong.
std::optional<Word> ping_number_in(ByteSpan message);
std::optional<ByteSpan> snapshot_in(ByteSpan message);
std::optional<Tick> acknowledgement_in(ByteSpan message);

struct DatagramCounts {
  std::uint64_t arrived = 0;  // without the repeats
  std::uint64_t missing = 0;  // sequence numbers that were skipped and never came
  std::uint64_t repeated = 0;
};

// One direction of one channel. Unlike a peer it never waits for a message that is missing, since
// the capture may have lost what the peer got.
class Channel {
 public:
  struct Delivery {
    ByteSpan message;        // valid until the next call
    bool after_gap = false;  // a message before it has not been delivered
    bool overtaken = false;  // one after it has
  };

  // Call it if the capture shows the connection open.
  void expect_first_message() { next_to_deliver_ = 0; }
  // False for a repeat, which is dropped.
  bool admit(std::uint16_t sequence, DatagramCounts& counts);
  std::optional<Delivery> assemble(const Fragment& fragment);
  bool has_passed(std::uint16_t sequence) const;
  // From the next sequence that is due, either way.
  int distance_to(std::uint16_t sequence) const;
  Receipt receipt(std::uint8_t channel) const {
    return {channel, newest_.value_or(0), before_newest_};
  }

 private:
  struct Partial {
    std::uint16_t first_sequence;
    std::vector<std::optional<Bytes>> fragments;
  };

  bool join_fragments(const Fragment& fragment);

  std::optional<std::uint16_t> newest_;
  Word before_newest_ = 0;  // bit i: newest - 1 - i has come
  Word skipped_ = 0;        // bit i: it is counted as missing
  std::optional<std::uint16_t> next_to_deliver_;
  std::deque<Partial> partials_;
  Bytes joined_;
};

}  // namespace posewire::suite
