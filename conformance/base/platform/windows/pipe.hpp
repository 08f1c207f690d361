#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "platform/windows/win32.hpp"

namespace posewire::suite {

// A pipe to or from a child. The child's end is an ordinary one. At ours, one read or write at a
// time goes on in the background.
class Pipe {
 public:
  enum class Direction { to_child, from_child };
  // Throws std::system_error.
  explicit Pipe(Direction direction);
  ~Pipe() { close(); }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  Handle take_childs_end() { return std::move(childs_end_); }

  // Takes the start of `bytes`, unless the child has yet to read the last write.
  void write(std::string& bytes);
  // What has arrived, valid until the next call. If nothing has, event() tells when some does.
  std::string_view read();
  void close();

  bool closed() const { return !our_end_; }
  bool busy() const { return started_ && WaitForSingleObject(event(), 0) == WAIT_TIMEOUT; }
  // Null if nothing is under way.
  HANDLE event() const { return started_ ? event_.get() : nullptr; }

 private:
  void note_start(BOOL done);
  DWORD collect();

  Handle our_end_;
  Handle childs_end_;
  Handle event_;
  OVERLAPPED transfer_{};
  bool started_ = false;
  std::string buffer_;
};

}  // namespace posewire::suite
