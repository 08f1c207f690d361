#pragma once

#include <array>
#include <memory>

#include "adapter/conversation.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {

struct SocketAddress {
  std::string address = "127.0.0.1";
  std::uint16_t port = 0;  // a free one
};

struct AdapterOptions {
  std::vector<std::string> command;  // may be empty if there is a socket
  Seconds timeout{10};
  std::optional<Seconds> start_timeout;
  std::size_t max_in_flight = 512;
  // Whether to stop asking for an operation on which the adapter keeps breaking.
  bool gives_up = true;
  std::optional<SocketAddress> socket;
  bool gives_up_on_crashes = true;  // and not only on hangs
};

// A codec in a child process. When the process breaks, this finds the request that caused it,
// gives that one a broken reply, and carries on with a new process.
class Adapter : public Subject {
 public:
  // Throws InputError if the adapter does not answer `hello`.
  explicit Adapter(AdapterOptions options);

  const op::Hello::Result& hello() const override { return hello_; }
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override;
  // A peer that we did not start keeps its connection, and so whatever it remembers.
  void restart() override {
    if (can_restart()) conversation_.reset();
  }
  std::vector<std::string> notes() const override { return notes_; }
  bool offers(Op op) const override { return offered_[op.index()]; }
  std::optional<std::string> finish() override;

 private:
  struct Standing {
    int faults = 0;
    int hangs = 0;
    bool answered = false;
    bool abandoned = false;
  };

  bool can_restart() const { return !options_.command.empty(); }
  void listen(const SocketAddress& socket);
  void read_hello();
  Conversation& conversation();
  Reply await(const Request& request);
  void discard_replies_to(std::span<const Request> in_flight);
  std::vector<Reply> recover(std::span<const Request> in_flight, Fault fault);
  bool breaks_alone(const Request& request);
  Reply blame(const Request& request, const Fault& fault);

  AdapterOptions options_;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Conversation> conversation_;
  op::Hello::Result hello_;
  OpSet offered_;
  std::vector<std::string> notes_;
  std::array<Standing, kOps> standings_{};
  Seconds time_lost_{0};
  int caution_ = 0;  // so many requests are still to be asked one at a time
};

}  // namespace posewire::suite
