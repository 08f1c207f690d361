#pragma once

#include <array>
#include <compare>
#include <cstdint>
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

}  // namespace posewire::suite
