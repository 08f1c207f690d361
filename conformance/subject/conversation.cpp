#include "subject/conversation.hpp"

#include <fmt/core.h>

#include "protocol/to_json.hpp"
#include "subject/system.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPoll = 20ms;
// For an adapter that is on its way out to finish writing and exit.
constexpr auto kGrace = 500ms;

}  // namespace

void Conversation::queue(const Request& request) {
  JsonWriter json(outgoing_);
  write_request(json, request, ++requests_);
  outgoing_ += '\n';
}

Reply Conversation::await(const Request& request, Seconds timeout, Seconds timeout_if_unread) {
  std::optional<Clock::time_point> start;
  std::optional<Clock::time_point> leaving_since;
  bool was_unread = false;
  while (true) {
    try {
      if (std::optional<Reply> reply = stream_.next(request, replies_ + 1)) {
        ++replies_;
        return std::move(*reply);
      }
    } catch (const InputError& error) {
      fail(Fault::Kind::garbled, error.what());
    }
    throw_if_interrupted();
    if (process_.output_closed()) fail_as_ended("closed its standard output");

    const Clock::time_point now = Clock::now();
    if (!start) start = now;
    if (now - *start > kPoll) {
      // A helper of the adapter may hold the pipes open after it has gone.
      if (!leaving_since && (process_.input_closed() || process_.ending())) leaving_since = now;
      if (leaving_since && now - *leaving_since > kGrace &&
          (process_.ending() || !outgoing_.empty())) {
        fail_as_ended("closed its standard input");
      }
      const bool unread = timeout_if_unread > timeout && process_.has_unread_input();
      if (was_unread && !unread) start = now;
      was_unread = unread;
      const Seconds limit = unread ? timeout_if_unread : timeout;
      if (now - *start > limit) fail_as_silent(limit);
    }
    stream_.append(process_.pump(outgoing_, kPoll));
  }
}

void Conversation::fail(Fault::Kind kind, std::string message) {
  throw Fault{kind, std::move(message), process_.error_tail()};
}

void Conversation::fail_as_ended(std::string_view otherwise) {
  const Clock::time_point deadline = Clock::now() + kGrace;
  while (!process_.ending() && Clock::now() < deadline) process_.pump(outgoing_, 1ms);
  const std::string how = process_.ending().value_or(std::string(otherwise));
  std::string message = fmt::format("the adapter {} before it replied", how);
  if (!stream_.leftover().empty()) {
    message +=
        fmt::format("; its last output, {}, has no line feed", in_quotes(stream_.leftover()));
  } else if (how == otherwise || how == "exited with status 0") {
    message += "; it must answer every request until its input ends";
  }
  fail(Fault::Kind::ended, message);
}

void Conversation::fail_as_silent(Seconds waited) {
  std::string hint = "does the adapter flush? If it is only slow, raise --timeout";
  if (!stream_.leftover().empty()) {
    hint = fmt::format("its output, {}, has no line feed", in_quotes(stream_.leftover()));
  } else if (process_.has_unread_input()) {
    hint = "the adapter is not reading its standard input";
  }
  fail(Fault::Kind::silent, fmt::format("no reply in {:g} s; {}", waited.count(), hint));
}

std::string Conversation::hang_up() {
  process_.close_input();
  const Clock::time_point deadline = Clock::now() + 2 * kGrace;
  while (stream_.leftover().empty() && Clock::now() < deadline) {
    const bool ended = process_.ending().has_value();
    const std::string_view output = process_.pump(outgoing_, 1ms);
    if (ended && output.empty()) break;
    if (!trim(output).empty()) stream_.append(output);
  }
  return std::string(stream_.leftover().substr(0, 200));
}

}  // namespace posewire::suite
