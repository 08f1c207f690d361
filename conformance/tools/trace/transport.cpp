#include "trace/transport.hpp"

#include <algorithm>

namespace posewire::suite {
namespace {

constexpr std::size_t kPaddedHandshakeBytes = 64;
constexpr int kMaxFragments = 56;
constexpr int kRemembered = 32;
// A message that is still incomplete this far back is lost; its sequences will be used again.
constexpr int kPartialReach = 1024;
constexpr std::size_t kMaxPartials = 64;

int ahead_by(std::uint16_t a, std::uint16_t b) { return static_cast<std::int16_t>(a - b); }

bool is_padded_from(ByteSpan datagram, std::size_t start) {
  return datagram.size() == kPaddedHandshakeBytes &&
         std::ranges::all_of(datagram.subspan(start), [](std::uint8_t byte) { return byte == 0; });
}

bool is_payload(ByteSpan message, std::uint8_t kind) {
  return session_kind(message) == SessionKind::payload && message.size() >= 2 && message[1] == kind;
}

}  // namespace

std::uint64_t little_endian(ByteSpan bytes, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{bytes[at + i]} << (8 * i);
  return value;
}

PacketKind packet_kind(ByteSpan datagram) {
  const bool known = !datagram.empty() && PacketKind{datagram[0]} <= PacketKind::response;
  return known ? PacketKind{datagram[0]} : PacketKind::none;
}

std::optional<Word> salt_in(ByteSpan datagram) {
  const PacketKind kind = packet_kind(datagram);
  if ((kind == PacketKind::request && is_padded_from(datagram, 5)) ||
      (kind == PacketKind::response && is_padded_from(datagram, 9)) ||
      ((kind == PacketKind::challenge || kind == PacketKind::accept) && datagram.size() == 9) ||
      (kind == PacketKind::deny && datagram.size() == 6)) {
    return static_cast<Word>(little_endian(datagram, 1, 4));
  }
  return std::nullopt;
}

std::optional<Fragment> fragment_in(ByteSpan datagram) {
  if (packet_kind(datagram) != PacketKind::message || datagram.size() < kMessageHeaderBytes)
    return std::nullopt;
  const Fragment fragment{datagram[5], static_cast<std::uint16_t>(little_endian(datagram, 6, 2)),
                          datagram[10], datagram[11], datagram.subspan(kMessageHeaderBytes)};
  if (fragment.channel >= kChannels || fragment.count > kMaxFragments ||
      fragment.index >= fragment.count)
    return std::nullopt;
  return fragment;
}

SessionKind session_kind(ByteSpan message) {
  const bool known = !message.empty() && SessionKind{message[0]} <= SessionKind::payload;
  return known ? SessionKind{message[0]} : SessionKind::none;
}

std::optional<std::uint64_t> content_hash_in(ByteSpan message) {
  constexpr std::uint8_t kProtocol = 1;
  if (session_kind(message) != SessionKind::join || message.size() < 12 || message[1] != kProtocol)
    return std::nullopt;
  return little_endian(message, 2, 8);
}

std::optional<ByteSpan> snapshot_in(ByteSpan message) {
  if (!is_payload(message, 1)) return std::nullopt;
  return message.subspan(kSnapshotPrefixBytes);
}

std::optional<Tick> acknowledgement_in(ByteSpan message) {
  if (!is_payload(message, 0) || message.size() != 7 || message[2] != 1) return std::nullopt;
  return static_cast<Tick>(little_endian(message, 3, 4));
}

bool Channel::admit(std::uint16_t sequence, DatagramCounts& counts) {
  const int ahead = newest_ ? ahead_by(sequence, *newest_) : 0;
  const Word bit = ahead < 0 && ahead >= -kRemembered ? Word{1} << (-ahead - 1) : 0;
  if (newest_ && (ahead == 0 || (before_newest_ & bit) != 0)) {
    ++counts.repeated;
    return false;
  }
  ++counts.arrived;
  if (ahead < 0) {
    if ((skipped_ & bit) != 0) --counts.missing;
    before_newest_ |= bit;
    return true;
  }
  if (ahead > 0) {
    counts.missing += ahead - 1;
    const Word last_newest = ahead > kRemembered ? 0 : Word{1} << (ahead - 1);
    before_newest_ = ahead >= kRemembered ? 0 : before_newest_ << ahead | last_newest;
    skipped_ = (ahead >= kRemembered ? 0 : skipped_ << ahead) | (last_newest - 1);
  }
  newest_ = sequence;
  return true;
}

bool Channel::join_fragments(const Fragment& fragment) {
  auto partial = std::ranges::find_if(partials_, [&](const Partial& each) {
    return each.first_sequence == fragment.first_sequence() &&
           each.fragments.size() == fragment.count;
  });
  if (partial == partials_.end()) {
    if (partials_.size() == kMaxPartials) partials_.pop_front();
    partials_.push_back(
        {fragment.first_sequence(), std::vector<std::optional<Bytes>>(fragment.count)});
    partial = partials_.end() - 1;
  }
  partial->fragments[fragment.index].emplace(fragment.data.begin(), fragment.data.end());
  joined_.clear();
  for (const std::optional<Bytes>& each : partial->fragments) {
    if (!each) return false;
    joined_.insert(joined_.end(), each->begin(), each->end());
  }
  partials_.erase(partial);
  return true;
}

std::optional<Channel::Delivery> Channel::assemble(const Fragment& fragment) {
  while (!partials_.empty() &&
         ahead_by(fragment.sequence, partials_.front().first_sequence) > kPartialReach)
    partials_.pop_front();
  if (fragment.count > 1 && !join_fragments(fragment)) return std::nullopt;

  const int ahead = next_to_deliver_ ? ahead_by(fragment.first_sequence(), *next_to_deliver_) : 1;
  if (ahead >= 0)
    next_to_deliver_ = static_cast<std::uint16_t>(fragment.first_sequence() + fragment.count);
  return Delivery{fragment.count > 1 ? ByteSpan(joined_) : fragment.data, ahead > 0, ahead < 0};
}

}  // namespace posewire::suite
