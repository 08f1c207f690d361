#pragma once

#include <deque>
#include <optional>

#include "adapter/adapter_link.hpp"
#include "adapter/reply_stream.hpp"
#include "support/stopwatch.hpp"

namespace posewire::suite {

// Why a conversation cannot go on.
struct Fault {
  enum class Kind { ended, silent, garbled };
  Kind kind;
  std::string message;  // the cause, and the fix if one is known
  std::string error_output;
};

// One life of an adapter. Requests can be queued far ahead of their replies: both pipes are served
// in one loop, so neither side can block the other.
class Conversation {
 public:
  // Throws InputError if the adapter cannot be started.
  Conversation(const std::vector<std::string>& command, Listener* listener)
      : link_(command, listener) {}

  void queue(const Request& request);
  std::size_t queued_bytes() const { return outgoing_.size(); }
  std::int64_t replies() const { return replies_; }

  // The reply to the oldest request that has none. Throws a Fault if it does not come within
  // `timeout`, or within `timeout_if_unread` while the adapter has not taken its input. It gets
  // another `timeout` for each megabyte that it has been sent and has not answered.
  Reply await(const Request& request, Seconds timeout, Seconds timeout_if_unread);

  struct Parting {
    std::string output;               // what else it wrote
    std::optional<Process::End> end;  // nothing if it did not exit in time
    std::string error_output;
  };
  // Ends the input, and waits for the adapter to exit.
  Parting hang_up(Seconds timeout);

 private:
  std::size_t whole_tenths_of_a_megabyte() const;
  [[noreturn]] void fail(Fault::Kind kind, std::string message);
  [[noreturn]] void fail_as_ended(std::string_view otherwise);
  [[noreturn]] void fail_as_silent(Seconds waited);

  AdapterLink link_;
  ReplyStream stream_;
  std::string outgoing_;
  std::deque<std::size_t> unanswered_;  // the bytes of each request
  std::int64_t requests_ = 0;
  std::int64_t replies_ = 0;
};

}  // namespace posewire::suite
