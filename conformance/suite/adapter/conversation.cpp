#include "adapter/conversation.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "adapter/error_output.hpp"
#include "platform/interrupts.hpp"
#include "platform/system.hpp"
#include "protocol/to_json.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

using namespace std::chrono_literals;

constexpr auto kPoll = 20ms;
// For an adapter that is on its way out to finish writing and exit.
constexpr auto kGrace = 500ms;

std::string_view hint_for(const std::string& program, const std::error_code& error) {
  if (error == std::errc::permission_denied)
    return "; make it executable, or put its interpreter first";
  if (error == std::errc::executable_format_error)
    return kOnWindows ? "; put its interpreter first"
                      : "; give it a #! line, or put its interpreter first";
  if (error != std::errc::no_such_file_or_directory) return "";
  if (std::error_code ignored; std::filesystem::exists(program, ignored)) {
    return program.find('/') == std::string::npos
               ? "; to run a file in this folder, start its name with ./"
               : "; check its #! line, and that the line does not end in CRLF";
  }
  return program.find(' ') == std::string::npos
             ? ""
             : "; give the command's words separately, not in one pair of quotes";
}

}  // namespace

Conversation::Conversation(const std::vector<std::string>& command) try : process_(command) {
} catch (const std::system_error& error) {
  throw InputError(fmt::format("cannot start {}: {}{}", shell_command({command.at(0)}),
                               error.code().message(), hint_for(command[0], error.code())));
}

void Conversation::queue(const Request& request) {
  JsonWriter json(outgoing_);
  write_request(json, request, ++requests_);
  outgoing_ += '\n';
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
        return std::move(*reply);
      }
    } catch (const InputError& error) {
      fail(Fault::Kind::garbled, error.what());
    }
    throw_if_interrupted();
    if (process_.output_closed()) fail_as_ended("closed its standard output");

    if (const Seconds now = waiting.so_far(); now > kPoll) {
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
      if (now - start > limit) fail_as_silent(limit);
    }
    stream_.append(process_.pump(outgoing_, kPoll));
  }
}

void Conversation::fail(Fault::Kind kind, std::string message) {
  throw Fault{kind, std::move(message), last_words(process_.error_tail())};
}

void Conversation::fail_as_ended(std::string_view otherwise) {
  for (WaitingTime waiting; !process_.ending() && waiting.so_far() < kGrace;)
    process_.pump(outgoing_, 1ms);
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
  for (WaitingTime waiting; stream_.leftover().empty() && waiting.so_far() < 2 * kGrace;) {
    const bool ended = process_.ending().has_value();
    const std::string_view output = process_.pump(outgoing_, 1ms);
    if (ended && output.empty()) break;
    if (!trim(output).empty()) stream_.append(output);
  }
  return std::string(stream_.leftover().substr(0, 200));
}

}  // namespace posewire::suite
