#include "trace/transport.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace posewire::suite {
namespace {

constexpr int kMaxFragments = 56;
constexpr int kRemembered = 32;
// No datagram is this late. A sequence that seems so lies ahead, beyond a gap in the capture.
constexpr int kMostBehind = 1024;
constexpr std::size_t kMaxPartials = 64;

int ahead_by(std::uint16_t a, std::uint16_t b) {
  return static_cast<std::uint16_t>(a - b + kMostBehind) - kMostBehind;
}

bool is_padded_from(ByteSpan datagram, std::size_t start) {
  return datagram.size() == kPaddedHandshakeBytes &&
         std::ranges::all_of(datagram.subspan(start), [](std::uint8_t byte) { return byte == 0; });
}

bool is_payload(ByteSpan message, std::uint8_t kind) {
  return session_kind(message) == SessionKind::payload && message.size() >= 2 && message[1] == kind;
}

// Nothing if it is cut short, or longer than `most`.
std::optional<Bytes> read_blob(BitReader& reader, Word most) {
  const Result<Word> size = reader.read_varint("");
  if (!size || *size > most) return std::nullopt;
  Bytes bytes;
  while (bytes.size() < *size) {
    const Result<Word> byte = reader.read(8, "");
    if (!byte) return std::nullopt;
    bytes.push_back(static_cast<std::uint8_t>(*byte));
  }
  return bytes;
}

}  // namespace

PacketKind packet_kind(ByteSpan datagram) {
  const bool known = !datagram.empty() && PacketKind{datagram[0]} <= PacketKind::response;
  return known ? PacketKind{datagram[0]} : PacketKind::none;
}

std::optional<Opening> opening_in(ByteSpan datagram) {
  const PacketKind kind = packet_kind(datagram);
  const bool is_padded = kind == PacketKind::request || kind == PacketKind::response;
  const std::size_t size = kind == PacketKind::request ? 5 : kind == PacketKind::deny ? 6 : 9;
  if (!is_padded && kind != PacketKind::challenge && kind != PacketKind::accept &&
      kind != PacketKind::deny)
    return std::nullopt;
  if (datagram.size() < size) return std::nullopt;
  return Opening{kind, static_cast<Word>(little_endian(datagram, 1, 4)),
                 static_cast<Word>(little_endian(datagram, 5, size - 5)),
                 is_padded ? is_padded_from(datagram, size) : datagram.size() == size};
}

std::optional<Word> connection_in(ByteSpan datagram) {
  const PacketKind kind = packet_kind(datagram);
  if (kind < PacketKind::disconnect || kind > PacketKind::receipt || datagram.size() < 5)
    return std::nullopt;
  return static_cast<Word>(little_endian(datagram, 1, 4));
}

bool Receipt::covers(std::uint16_t sequence) const {
  const int behind = ahead_by(latest, sequence);
  return behind == 0 || (behind > 0 && behind <= kRemembered && (earlier >> (behind - 1) & 1) != 0);
}

std::optional<Receipt> receipt_in(ByteSpan datagram) {
  if (packet_kind(datagram) != PacketKind::receipt || datagram.size() < 12) return std::nullopt;
  return Receipt{datagram[5], static_cast<std::uint16_t>(little_endian(datagram, 6, 2)),
                 static_cast<Word>(little_endian(datagram, 8, 4))};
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

std::optional<Join> join_in(ByteSpan message) {
  if (session_kind(message) != SessionKind::join) return std::nullopt;
  BitReader reader(message.subspan(1));
  const Result<Word> protocol = reader.read_varint("");
  const Result<Word> low = reader.read(32, "");
  const Result<Word> high = reader.read(32, "");
  if (!protocol || !low || !high) return std::nullopt;
  const std::optional<Bytes> token = read_blob(reader, 512) ? read_blob(reader, 16) : std::nullopt;
  return Join{*protocol, std::uint64_t{*high} << 32 | *low, token.value_or(Bytes()),
              token.has_value()};
}

std::optional<Welcome> welcome_in(ByteSpan message) {
  if (session_kind(message) != SessionKind::welcome) return std::nullopt;
  BitReader reader(message.subspan(1));
  const Result<Word> player = reader.read_varint("");
  const Result<Word> tick = reader.read(32, "");
  if (!player || !tick) return std::nullopt;
  return Welcome{*player, *tick, read_blob(reader, 16).value_or(Bytes())};
}

std::optional<int> rejection_in(ByteSpan message) {
  if (session_kind(message) != SessionKind::reject || message.size() < 2) return std::nullopt;
  return message[1];
}

std::string rejection_text(int reason) {
  constexpr std::array<std::string_view, 7> kReasons = {
      "the player was removed", "their protocols differ",      "their content hashes differ",
      "the server is full",     "the credentials are refused", "the join came too late",
      "the join is malformed"};
  if (reason >= std::ssize(kReasons)) return fmt::format("reason {}", reason);
  return fmt::format("reason {}: {}", reason, kReasons[reason]);
}

std::optional<Word> ping_number_in(ByteSpan message) {
  const SessionKind kind = session_kind(message);
  if ((kind != SessionKind::ping && kind != SessionKind::pong) || message.size() < 5)
    return std::nullopt;
  return static_cast<Word>(little_endian(message, 1, 4));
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

bool Channel::has_passed(std::uint16_t sequence) const {
  return newest_ && ahead_by(sequence, *newest_) <= 0;
}

int Channel::distance_to(std::uint16_t sequence) const {
  return std::abs(static_cast<std::int16_t>(sequence - (newest_ ? *newest_ + 1 : 0)));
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
         ahead_by(fragment.sequence, partials_.front().first_sequence) > kMostBehind)
    partials_.pop_front();
  if (fragment.count > 1 && !join_fragments(fragment)) return std::nullopt;

  const int ahead = next_to_deliver_ ? ahead_by(fragment.first_sequence(), *next_to_deliver_) : 1;
  if (ahead >= 0)
    next_to_deliver_ = static_cast<std::uint16_t>(fragment.first_sequence() + fragment.count);
  return Delivery{fragment.count > 1 ? ByteSpan(joined_) : fragment.data, ahead > 0, ahead < 0};
}

}  // namespace posewire::suite
