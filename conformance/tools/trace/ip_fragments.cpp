#include "trace/ip_fragments.hpp"

#include <algorithm>

namespace posewire::suite {

std::optional<ByteSpan> IpFragments::add(const Key& key, const Piece& piece, double seconds) {
  constexpr std::size_t kMostPackets = 64, kMostPieces = 256;
  // An id is soon used again, and the pieces of two packets must not be mixed.
  constexpr double kMostSeconds = 2;
  std::erase_if(packets_, [&](const Packet& each) {
    return seconds - each.since > kMostSeconds || each.pieces.size() == kMostPieces;
  });
  ++waiting_or_dropped_;
  if (piece.bytes.size() < piece.length) return std::nullopt;
  auto packet = std::ranges::find(packets_, key, &Packet::key);
  if (packet == packets_.end()) {
    if (packets_.size() == kMostPackets) packets_.pop_front();
    packet = packets_.insert(packets_.end(), {key, seconds});
  }
  if (packet->pieces.contains(piece.offset)) --waiting_or_dropped_;
  const ByteSpan bytes = piece.bytes.first(piece.length);
  packet->pieces[piece.offset].assign(bytes.begin(), bytes.end());
  if (piece.is_last) packet->length = piece.offset + piece.length;

  std::vector<std::uint8_t> whole;
  for (const auto& [offset, each] : packet->pieces) {
    if (offset != whole.size() || !packet->length) return std::nullopt;
    whole.insert(whole.end(), each.begin(), each.end());
  }
  if (whole.size() != packet->length) return std::nullopt;
  waiting_or_dropped_ -= packet->pieces.size();
  packets_.erase(packet);
  return whole_ = std::move(whole);
}

}  // namespace posewire::suite
