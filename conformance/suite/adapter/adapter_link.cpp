#include "adapter/adapter_link.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>
#include <thread>

#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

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

std::vector<std::string> with_port(std::vector<std::string> command, std::uint16_t port) {
  constexpr std::string_view kPort = "{port}";
  for (std::string& word : command) {
    for (std::size_t at = 0; (at = word.find(kPort)) != std::string::npos;)
      word.replace(at, kPort.size(), std::to_string(port));
  }
  return command;
}

void start_command(std::optional<Process>& process, const std::vector<std::string>& command) {
  try {
    if (!command.empty()) process.emplace(command);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot start {}: {}{}", shell_command({command[0]}),
                                 error.code().message(), hint_for(command[0], error.code())));
  }
}

AdapterLink::AdapterLink(const std::vector<std::string>& command, Listener* listener)
    : listener_(listener) {
  start_command(process_, is_a_socket() ? with_port(command, listener->port()) : command);
}

AdapterLink::~AdapterLink() {
  process_.reset();
  if (is_a_socket()) listener_->hang_up();
}

std::string_view AdapterLink::pump(std::string& input, std::chrono::milliseconds wait) {
  if (!is_a_socket()) return process_->pump(input, wait);
  // Its standard output is free for logs. They go to our standard error, since ours has the
  // results.
  std::string nothing;
  for (int reads = 0; process_ && reads < 16; ++reads) {
    const std::string_view logs = process_->pump(nothing, {});
    if (logs.empty()) break;
    fmt::print(stderr, "{}", printable_lines(logs));
  }
  if (listener_->is_closed()) std::this_thread::sleep_for(wait);
  return listener_->pump(input, std::min(wait, std::chrono::milliseconds(2)));
}

}  // namespace posewire::suite
