#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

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

}  // namespace posewire::suite
