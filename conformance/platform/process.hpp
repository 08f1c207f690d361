#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace posewire::suite {

// A child with pipes for its three streams. Nothing here blocks for longer than asked, and
// destroying it ends the child and everything that the child started.
class Process {
 public:
  // Throws std::system_error if it cannot be started.
  explicit Process(const std::vector<std::string>& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Writes what the pipe will take of `input` and removes that. Returns any output that arrives
  // within `wait`; it is valid until the next call.
  std::string_view pump(std::string& input, std::chrono::milliseconds wait);
  void close_input();

  bool input_closed() const { return input_ < 0; }
  bool output_closed() const { return output_ < 0; }
  bool has_unread_input() const;
  // Such as "exited with status 3". Nothing if it is still running.
  std::optional<std::string> ending() const;
  // The end of its standard error.
  std::string_view error_tail();

 private:
  void write_some(std::string& input);
  std::string_view read_some(int& descriptor);
  bool read_errors();

  int pid_ = -1;
  int input_ = -1;
  int output_ = -1;
  int errors_ = -1;
  std::string buffer_;
  std::string error_tail_;
};

}  // namespace posewire::suite
