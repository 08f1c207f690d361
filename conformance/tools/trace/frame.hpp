// From a captured frame to its UDP datagram.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace posewire::suite {

using ByteSpan = std::span<const std::uint8_t>;

struct Endpoint {
  std::array<std::uint8_t, 16> address{};  // IPv4 takes the first four
  std::uint16_t port = 0;
  std::uint16_t ip_version = 4;

  std::string text() const;                           // "10.0.0.1:7777" or "[::1]:7777"
  auto operator<=>(const Endpoint&) const = default;  // NOLINT(modernize-use-nullptr): false alarm
};

struct Datagram {
  Endpoint from;
  Endpoint to;
  ByteSpan payload;
  bool cut_short = false;  // the capture lacks the end of the payload
};

enum class Link { ethernet, linux_cooked, linux_cooked_2, loopback, raw_ip };

// Nothing unless the frame holds the start of a UDP datagram. Checksums are not checked: where the
// network card computes them, a capture has wrong ones.
std::optional<Datagram> datagram_in(Link link, ByteSpan frame);

}  // namespace posewire::suite
