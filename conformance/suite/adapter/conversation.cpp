#include "adapter/conversation.hpp"

#include <fmt/format.h>

#include <numeric>

#include "adapter/error_output.hpp"
#include "platform/interrupts.hpp"
#include "protocol/to_json.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

using namespace std::chrono_literals;

constexpr auto kPoll = 20ms;
// For an adapter that is on its way out to finish writing and exit.
constexpr auto kGrace = 500ms;

}  // namespace

void Conversation::queue(const Request& request) {
  const std::size_t before = outgoing_.size();
  JsonWriter json(outgoing_);
  write_request(json, request, ++requests_);
  outgoing_ += '\n';
  unanswered_.push_back(outgoing_.size() - before);
}

Reply Conversation::await(const Request& request, Seconds timeout, Seconds timeout_if_unread) {
  WaitingTime waiting;
  Seconds start{0};
  std::optional<Seconds> leaving_since;
  bool was_unread = false;
  while (true) {
    try {
      if (std::optional<Reply> reply = stream_.next(request, replies_ + 1)) {
        ++replies_;
        unanswered_.pop_front();
        return std::move(*reply);
      }
    } catch (const InputError& error) {
      fail(Fault::Kind::garbled, error.what());
    }
    throw_if_interrupted();
    if (link_.output_closed())
      fail_as_ended(link_.is_a_socket() ? "closed the connection" : "closed its standard output");

    if (const Seconds now = waiting.so_far(); now > kPoll) {
      // A helper of the adapter may hold the pipes open after it has gone.
      // Over a socket, the command may only have told a running program to connect.
      const std::optional<Process::End> end = link_.ending();
      const bool has_gone = end && (!link_.is_a_socket() || end->status != 0);
      if (!leaving_since && (link_.input_closed() || has_gone)) leaving_since = now;
      if (leaving_since && now - *leaving_since > kGrace &&
          (link_.ending() || !outgoing_.empty())) {
        fail_as_ended("closed its standard input");
      }
      const bool unread = timeout_if_unread > timeout && link_.has_unread_input();
      if (was_unread && !unread) start = now;
      was_unread = unread;
      const Seconds limit =
          (unread ? timeout_if_unread : timeout) + timeout * whole_tenths_of_a_megabyte() / 10;
      if (now - start > limit) fail_as_silent(limit);
    }
    stream_.append(link_.pump(outgoing_, kPoll));
  }
}

// An adapter may read all that is there before it flushes, so every request in flight counts.
std::size_t Conversation::whole_tenths_of_a_megabyte() const {
  return std::accumulate(unanswered_.begin(), unanswered_.end(), std::size_t{0}) / 100'000;
}

void Conversation::fail(Fault::Kind kind, std::string message) {
  throw Fault{kind, std::move(message), last_words(link_.error_tail())};
}

void Conversation::fail_as_ended(std::string_view otherwise) {
  for (WaitingTime waiting; link_.has_a_process() && !link_.ending() && waiting.so_far() < kGrace;)
    link_.pump(outgoing_, 1ms);
  const auto [how, status] = link_.ending().value_or(Process::End{std::string(otherwise), 0});
  std::string message = fmt::format("the adapter {} before it replied", how);
  if (!stream_.leftover().empty()) {
    message +=
        fmt::format("; its last output, {}, has no line feed", in_quotes(stream_.leftover()));
  } else if (status == 0) {
    message += "; it must answer every request until its input ends";
  }
  fail(Fault::Kind::ended, message);
}

void Conversation::fail_as_silent(Seconds waited) {
  std::string hint = "does the adapter flush? If it is only slow, raise --timeout";
  if (!stream_.leftover().empty()) {
    hint = fmt::format("its output, {}, has no line feed", in_quotes(stream_.leftover()));
  } else if (link_.has_unread_input()) {
    hint = link_.is_a_socket() ? "nothing has connected; the adapter must itself connect to {port}"
                               : "the adapter is not reading its standard input";
  }
  fail(Fault::Kind::silent, fmt::format("no reply in {:g} s; {}", waited.count(), hint));
}

Conversation::Parting Conversation::hang_up(Seconds timeout) {
  link_.close_input();
  for (WaitingTime waiting; stream_.leftover().empty() && waiting.so_far() < timeout;) {
    const bool ended = link_.ending().has_value();
    const std::string_view output = link_.pump(outgoing_, 1ms);
    if (ended && output.empty()) break;
    if (!trim(output).empty()) stream_.append(output);
  }
  return {std::string(stream_.leftover().substr(0, 200)), link_.ending(),
          last_words(link_.error_tail())};
}

}  // namespace posewire::suite
