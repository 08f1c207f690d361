#pragma once

#include <chrono>
#include <memory>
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

  bool input_closed() const;
  bool output_closed() const;
  bool has_unread_input() const;
  struct End {
    std::string how;            // such as "exited with status 3"
    std::optional<int> status;  // nothing if it crashed
  };
  // Nothing if it is still running.
  std::optional<End> ending() const;
  // The end of its standard error.
  std::string_view error_tail();

 private:
  struct Child;

  // What has arrived on its standard error, without waiting.
  std::string_view read_errors();
  // Adds that to the tail. False if there was none.
  bool keep_errors();

  std::unique_ptr<Child> child_;
  std::string error_tail_;
};

}  // namespace posewire::suite
