// From a captured frame to its UDP datagram.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "platform/endpoint.hpp"
#include "trace/ip_fragments.hpp"

namespace posewire::suite {

// The bytes must be there.
inline std::uint64_t little_endian(ByteSpan bytes, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i) value |= std::uint64_t{bytes[at + i]} << (8 * i);
  return value;
}
inline std::uint64_t big_endian(ByteSpan bytes, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i) value = value << 8 | bytes[at + i];
  return value;
}

struct Datagram {
  Endpoint from;
  Endpoint to;
  ByteSpan payload;
  bool cut_short = false;  // the capture lacks the end of the payload
};

// How many packets could not be looked into, by what they are.
using UnreadPackets = std::map<std::string, std::uint64_t>;

// Takes off one header after another, through tunnels, and joins IP fragments. Checksums are not
// checked: where the network card computes them, a capture has wrong ones.
class FrameReader {
 public:
  // Nothing unless the frame holds the start of a UDP datagram, or completes one. The payload is
  // valid until the next call.
  std::optional<Datagram> datagram_in(int link_type, ByteSpan frame, double seconds);
  UnreadPackets unread() const;

 private:
  enum class Header { none, ethernet, ether_type, ppp, mpls, ip, in_ip, datagram };
  struct Layer {
    Header header = Header::none;
    ByteSpan bytes;
    int type = 0;  // the EtherType, or the IP protocol
  };

  Layer link_layer(int link_type, ByteSpan frame);
  Layer inside(const Layer& layer);
  Layer inside_ether_type(int type, ByteSpan bytes);
  Layer inside_ipv4(ByteSpan ip);
  Layer inside_ipv6(ByteSpan ip);
  Layer inside_protocol(int protocol, ByteSpan bytes);
  Layer inside_gre(ByteSpan gre);
  Layer inside_udp(ByteSpan udp);
  Layer joined(int protocol, std::uint64_t id, const IpFragments::Piece& piece);
  Layer give_up(const std::string& what);

  Datagram datagram_;
  double seconds_ = 0;
  IpFragments fragments_;
  UnreadPackets unread_;
};

}  // namespace posewire::suite
