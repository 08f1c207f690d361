#include "trace/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace posewire::suite {
namespace {

// IP protocols.
constexpr int kHopByHop = 0, kIpInIp = 4, kUdp = 17, kIpv6InIp = 41, kRouting = 43, kFragment = 44,
              kGre = 47, kEsp = 50, kAuthentication = 51, kDestination = 60, kL2tp = 115;

int u16_at(ByteSpan bytes, std::size_t at) {
  return bytes.size() < at + 2 ? -1 : static_cast<int>(big_endian(bytes, at, 2));
}

ByteSpan after(ByteSpan bytes, std::size_t count) {
  return bytes.subspan(std::min(count, bytes.size()));
}

}  // namespace

FrameReader::Layer FrameReader::give_up(const std::string& what) {
  constexpr std::size_t kMostKinds = 16;
  ++unread_[unread_.size() < kMostKinds || unread_.contains(what) ? what : "other kinds"];
  return {};
}

// The numbers are those of tcpdump.org's list of link types.
FrameReader::Layer FrameReader::link_layer(int link_type, ByteSpan frame) {
  switch (link_type) {
    case 1:
      return {Header::ethernet, frame};
    case 113:  // Linux cooked
      return {Header::ether_type, after(frame, 16), u16_at(frame, 14)};
    case 276:  // its second version
      return {Header::ether_type, after(frame, 20), u16_at(frame, 0)};
    case 0:  // loopback, whose address family differs between systems; IP states its own version
    case 108:
      return {Header::ip, after(frame, 4)};
    case 9:
      return {Header::ppp, after(frame, u16_at(frame, 0) == 0xFF03 ? 2 : 0)};
    case 12:
    case 14:
    case 101:
    case 228:
    case 229:
      return {Header::ip, frame};
    case 105:
    case 127:
      return give_up("802.11 frames");
    default:
      return give_up(fmt::format("link type {}", link_type));
  }
}

FrameReader::Layer FrameReader::inside_ether_type(int type, ByteSpan bytes) {
  switch (type) {
    case 0x0800:
    case 0x86DD:
      return {Header::ip, bytes};
    case 0x8100:  // VLAN tags
    case 0x88A8:
    case 0x9100:
      return {Header::ether_type, after(bytes, 4), u16_at(bytes, 2)};
    case 0x8864:  // PPPoE
      return {Header::ppp, after(bytes, 6)};
    case 0x6558:  // Ethernet in a tunnel
      return {Header::ethernet, bytes};
    case 0x8847:
      return {Header::mpls, bytes};
    case 0x88BE:
    case 0x22EB:
      return give_up("ERSPAN");
    case 0x880B:
      return give_up("PPTP");
    case 0x88E5:
      return give_up("MACsec");
    default:
      return {};
  }
}

FrameReader::Layer FrameReader::joined(int protocol, std::uint64_t id,
                                       const IpFragments::Piece& piece) {
  if (protocol != kUdp && protocol != kGre && protocol != kIpInIp && protocol != kIpv6InIp &&
      protocol != kDestination)
    return {};
  const std::optional<ByteSpan> whole =
      fragments_.add({datagram_.from.address, datagram_.to.address, protocol, id}, piece, seconds_);
  return whole ? Layer{Header::in_ip, *whole, protocol} : Layer();
}

FrameReader::Layer FrameReader::inside_ipv4(ByteSpan ip) {
  const std::size_t header = std::size_t{4} * (ip[0] & 15U);
  if (header < 20) return {};
  datagram_ = {};
  std::copy_n(&ip[12], 4, datagram_.from.address.begin());
  std::copy_n(&ip[16], 4, datagram_.to.address.begin());
  const std::uint64_t place = big_endian(ip, 6, 2);
  if ((place & 0x3FFF) == 0) return {Header::in_ip, after(ip, header), ip[9]};
  const std::size_t length = std::max<std::size_t>(big_endian(ip, 2, 2), header);
  return joined(ip[9], big_endian(ip, 4, 2),
                {8 * (place & 0x1FFF), length - header, (place & 0x2000) == 0, after(ip, header)});
}

FrameReader::Layer FrameReader::inside_ipv6(ByteSpan ip) {
  datagram_ = {{.ip_version = 6}, {.ip_version = 6}};
  std::copy_n(&ip[8], 16, datagram_.from.address.begin());
  std::copy_n(&ip[24], 16, datagram_.to.address.begin());
  Layer layer{Header::in_ip, after(ip, 40), ip[6]};
  while (layer.header == Header::in_ip && (layer.type == kHopByHop || layer.type == kRouting))
    layer = inside_protocol(layer.type, layer.bytes);
  if (layer.type != kFragment || layer.bytes.size() < 8) return layer;
  const std::size_t headers = ip.size() - 40 - layer.bytes.size() + 8;
  const std::size_t length = std::max<std::size_t>(big_endian(ip, 4, 2), headers);
  const std::uint64_t place = big_endian(layer.bytes, 2, 2);
  return joined(layer.bytes[0], big_endian(layer.bytes, 4, 4),
                {place & 0xFFF8, length - headers, (place & 1) == 0, after(layer.bytes, 8)});
}

FrameReader::Layer FrameReader::inside_protocol(int protocol, ByteSpan bytes) {
  if (bytes.size() < 8) return {};
  switch (protocol) {
    case kUdp:
      return inside_udp(bytes);
    case kHopByHop:
    case kRouting:
    case kDestination:
      return {Header::in_ip, after(bytes, 8 + std::size_t{8} * bytes[1]), bytes[0]};
    case kAuthentication:
      return {Header::in_ip, after(bytes, 8 + std::size_t{4} * bytes[1]), bytes[0]};
    case kIpInIp:
    case kIpv6InIp:
      return {Header::ip, bytes};
    case kGre:
      return inside_gre(bytes);
    case kEsp:
      return give_up("IPsec");
    case kL2tp:
      return give_up("L2TP");
    default:
      return {};
  }
}

// Its flags announce a checksum, a key and a sequence number.
FrameReader::Layer FrameReader::inside_gre(ByteSpan gre) {
  std::size_t header = 4;
  for (const int flag : {0x80, 0x20, 0x10}) header += (gre[0] & flag) != 0 ? 4 : 0;
  return {Header::ether_type, after(gre, header), u16_at(gre, 2)};
}

FrameReader::Layer FrameReader::inside_udp(ByteSpan udp) {
  const std::size_t length = big_endian(udp, 4, 2);  // a short frame is padded beyond it
  if (length < 8) return {};
  const ByteSpan payload = after(udp.first(std::min(length, udp.size())), 8);
  const int port = u16_at(udp, 2);
  // A game may have one of these ports, but its datagrams do not start like this.
  if (payload.size() > 22 && (port == 4789 || port == 8472) && (payload[0] & 0x7F) == 0x08)
    return {Header::ethernet, after(payload, 8)};  // VXLAN
  if (payload.size() > 22 && port == 6081 && u16_at(payload, 2) == 0x6558)
    return {Header::ethernet, after(payload, 8 + std::size_t{4} * (payload[0] & 63U))};  // Geneve
  if (payload.size() >= 32 && (port == 51820 || u16_at(udp, 0) == 51820) &&
      little_endian(payload, 0, 4) == 4)
    return give_up("WireGuard");
  datagram_.from.port = static_cast<std::uint16_t>(u16_at(udp, 0));
  datagram_.to.port = static_cast<std::uint16_t>(port);
  datagram_.cut_short = udp.size() < length;
  return {Header::datagram, payload};
}

FrameReader::Layer FrameReader::inside(const Layer& layer) {
  const ByteSpan bytes = layer.bytes;
  if (bytes.size() < 4) return {};
  switch (layer.header) {
    case Header::ethernet:
      return {Header::ether_type, after(bytes, 14), u16_at(bytes, 12)};
    case Header::ether_type:
      return inside_ether_type(layer.type, bytes);
    case Header::ppp:
      return u16_at(bytes, 0) == 0x21 || u16_at(bytes, 0) == 0x57
                 ? Layer{Header::ip, after(bytes, 2)}
                 : Layer();
    case Header::mpls:  // a stack of labels, the last of which is marked
      return {(bytes[2] & 1) != 0 ? Header::ip : Header::mpls, after(bytes, 4)};
    case Header::ip:
      if (bytes.size() >= 20 && bytes[0] >> 4 == 4) return inside_ipv4(bytes);
      return bytes.size() >= 40 && bytes[0] >> 4 == 6 ? inside_ipv6(bytes) : Layer();
    default:
      return inside_protocol(layer.type, bytes);
  }
}

std::optional<Datagram> FrameReader::datagram_in(int link_type, ByteSpan frame, double seconds) {
  seconds_ = seconds;
  Layer layer = link_layer(link_type, frame);
  while (layer.header != Header::none && layer.header != Header::datagram) layer = inside(layer);
  if (layer.header == Header::none) return std::nullopt;
  datagram_.payload = layer.bytes;
  return datagram_;
}

UnreadPackets FrameReader::unread() const {
  UnreadPackets all = unread_;
  if (const std::uint64_t pieces = fragments_.never_joined(); pieces > 0)
    all["IP fragments whose other parts are missing"] = pieces;
  return all;
}

}  // namespace posewire::suite
