// The engine's packets over UDP, and the messages that they carry. docs/trace.md has the format.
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
inline constexpr std::size_t kNewestOnlyChannel = 3;
inline constexpr std::size_t kMessageHeaderBytes = 12;
inline constexpr std::size_t kMaxFragmentBytes = 1188;
inline constexpr std::size_t kSnapshotPrefixBytes = 2;

// The bytes must be there.
std::uint64_t little_endian(ByteSpan bytes, std::size_t at, std::size_t size);

PacketKind packet_kind(ByteSpan datagram);
// Of a packet of the handshake that has the right form.
std::optional<Word> salt_in(ByteSpan datagram);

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
std::optional<std::uint64_t> content_hash_in(ByteSpan message);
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
