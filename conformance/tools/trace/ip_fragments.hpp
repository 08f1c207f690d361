#pragma once

#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "platform/endpoint.hpp"

namespace posewire::suite {

// Joins the fragments of IP packets, in bounded memory.
class IpFragments {
 public:
  using Address = decltype(Endpoint::address);
  using Key = std::tuple<Address, Address, int, std::uint64_t>;  // and the protocol, and the id
  struct Piece {
    std::size_t offset = 0;
    std::size_t length = 0;
    bool is_last = false;
    ByteSpan bytes;  // they may be cut short, or padded
  };

  // The whole payload, if this completes it. That is valid until the next one is.
  std::optional<ByteSpan> add(const Key& key, const Piece& piece, double seconds);
  std::uint64_t never_joined() const { return waiting_or_dropped_; }

 private:
  struct Packet {
    Key key;
    double since = 0;
    std::optional<std::size_t> length;
    std::map<std::size_t, std::vector<std::uint8_t>> pieces;  // by offset
  };

  std::deque<Packet> packets_;
  std::vector<std::uint8_t> whole_;
  std::uint64_t waiting_or_dropped_ = 0;
};

}  // namespace posewire::suite
