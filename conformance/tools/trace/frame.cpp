#include "trace/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::uint8_t kUdp = 17;

std::uint16_t big_endian_16(ByteSpan bytes, std::size_t at) {
  return static_cast<std::uint16_t>(bytes[at] << 8 | bytes[at + 1]);
}

ByteSpan after(ByteSpan bytes, std::size_t count) {
  return bytes.subspan(std::min(count, bytes.size()));
}

ByteSpan behind_ether_type(ByteSpan frame, std::size_t type_at, std::size_t header) {
  if (frame.size() < header) return {};
  std::uint16_t type = big_endian_16(frame, type_at);
  ByteSpan rest = after(frame, header);
  while ((type == 0x8100 || type == 0x88A8 || type == 0x9100) && rest.size() >= 4) {  // VLAN tags
    type = big_endian_16(rest, 2);
    rest = after(rest, 4);
  }
  return type == 0x0800 || type == 0x86DD ? rest : ByteSpan();
}

ByteSpan ip_packet_in(Link link, ByteSpan frame) {
  if (link == Link::ethernet) return behind_ether_type(frame, 12, 14);
  if (link == Link::linux_cooked) return behind_ether_type(frame, 14, 16);
  if (link == Link::linux_cooked_2) return behind_ether_type(frame, 0, 20);
  // Loopback's address family differs between systems, and IP states its own version.
  return after(frame, link == Link::loopback ? 4 : 0);
}

// These two fill in the addresses, and return the UDP header and what follows it.
ByteSpan udp_in_ipv4(ByteSpan ip, Datagram& datagram) {
  const std::size_t header = std::size_t{4} * (ip[0] & 15U);
  const bool later_fragment = (big_endian_16(ip, 6) & 0x1FFF) != 0;
  if (ip[9] != kUdp || header < 20 || later_fragment) return {};
  std::copy_n(&ip[12], 4, datagram.from.address.begin());
  std::copy_n(&ip[16], 4, datagram.to.address.begin());
  return after(ip, header);
}

ByteSpan udp_in_ipv6(ByteSpan ip, Datagram& datagram) {
  constexpr std::uint8_t kHopByHop = 0, kRouting = 43, kFragment = 44, kDestination = 60;
  datagram.from.ip_version = datagram.to.ip_version = 6;
  std::copy_n(&ip[8], 16, datagram.from.address.begin());
  std::copy_n(&ip[24], 16, datagram.to.address.begin());
  std::uint8_t next = ip[6];
  ByteSpan rest = after(ip, 40);
  while (next != kUdp && rest.size() >= 8) {
    const bool has_length = next == kHopByHop || next == kRouting || next == kDestination;
    if (!has_length && (next != kFragment || big_endian_16(rest, 2) >> 3 != 0)) return {};
    next = rest[0];
    rest = after(rest, has_length ? 8 + std::size_t{8} * rest[1] : 8);
  }
  return rest;
}

}  // namespace

std::string Endpoint::text() const {
  if (ip_version == 4) return fmt::format("{}:{}", join(std::span(address).first(4), "."), port);
  std::array<std::string, 8> groups;
  for (std::size_t i = 0; i < groups.size(); ++i)
    groups[i] = fmt::format("{:x}", big_endian_16(address, 2 * i));
  for (int zeros = 8; zeros >= 2; --zeros) {  // the longest run of zeros is left out
    const auto run = std::search_n(groups.begin(), groups.end(), zeros, "0");
    if (run == groups.end()) continue;
    return fmt::format("[{}::{}]:{}", join(std::span(groups.begin(), run), ":"),
                       join(std::span(run + zeros, groups.end()), ":"), port);
  }
  return fmt::format("[{}]:{}", join(groups, ":"), port);
}

std::optional<Datagram> datagram_in(Link link, ByteSpan frame) {
  const ByteSpan ip = ip_packet_in(link, frame);
  Datagram datagram;
  ByteSpan udp;
  if (ip.size() >= 20 && ip[0] >> 4 == 4) udp = udp_in_ipv4(ip, datagram);
  if (ip.size() >= 40 && ip[0] >> 4 == 6) udp = udp_in_ipv6(ip, datagram);
  if (udp.size() < 8 || big_endian_16(udp, 4) < 8) return std::nullopt;

  const std::size_t length = big_endian_16(udp, 4);  // a short frame is padded beyond it
  datagram.from.port = big_endian_16(udp, 0);
  datagram.to.port = big_endian_16(udp, 2);
  datagram.cut_short = udp.size() < length;
  datagram.payload = after(udp.first(std::min(length, udp.size())), 8);
  return datagram;
}

}  // namespace posewire::suite
