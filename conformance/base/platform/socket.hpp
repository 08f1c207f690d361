#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "platform/endpoint.hpp"

namespace posewire::suite {

// A TCP port that takes one connection at a time. Nothing here blocks for longer than asked.
class Listener {
 public:
  // Port 0 takes a free one. Throws std::system_error.
  Listener(const std::string& address, std::uint16_t port);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  std::uint16_t port() const;
  bool is_connected() const;
  // Whether the other side has closed the connection.
  bool is_closed() const;

  // As Process::pump does for pipes. With no connection, it first waits for one.
  std::string_view pump(std::string& input, std::chrono::milliseconds wait);
  void close_input();
  // Ends the connection, and is ready for another.
  void hang_up();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The first address of a name or a number, IPv4 if it has one. Throws std::system_error.
Endpoint resolve(const std::string& host, std::uint16_t port);

class UdpSocket {
 public:
  struct Arrival {
    Endpoint from;
    ByteSpan bytes;  // valid until the next call
  };

  // Port 0 takes a free one. These throw std::system_error.
  explicit UdpSocket(const Endpoint& local);
  // On a free port of the address that leads there.
  static UdpSocket towards(const Endpoint& peer);
  UdpSocket(UdpSocket&& other) noexcept;
  ~UdpSocket();

  Endpoint local() const;
  // An error counts as a loss.
  void send(const Endpoint& to, ByteSpan bytes);
  std::optional<Arrival> receive(std::chrono::milliseconds wait);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace posewire::suite
