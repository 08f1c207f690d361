#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/console.hpp"
#include "platform/programs.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

SocketAddress parse_socket(const std::string& typed, std::string_view option) {
  SocketAddress socket;
  if (typed.empty()) return socket;
  const std::size_t colon = typed.rfind(':');
  const std::optional<std::int64_t> port = parse_integer(typed.substr(colon + 1));
  if (!port || *port < 0 || *port > UINT16_MAX)
    throw InputError(
        fmt::format("{} takes PORT or ADDRESS:PORT, such as 5000 or 127.0.0.1:5000, not {}", option,
                    in_quotes(typed)));
  socket.port = static_cast<std::uint16_t>(*port);
  if (colon != std::string::npos && lower(typed.substr(0, colon)) != "localhost")
    socket.address = typed.substr(0, colon);
  std::erase_if(socket.address, [](char c) { return c == '[' || c == ']'; });
  return socket;
}

KnownFailures known_failures_from(const std::optional<std::string>& list,
                                  const std::optional<std::string>& list_to_update) {
  const std::optional<std::string>& file = list ? list : list_to_update;
  return file ? KnownFailures(TextFile(*file), !list) : KnownFailures();
}

std::vector<std::string> comma_separated(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    const std::vector<std::string_view> pieces = split(value, ",");
    items.insert(items.end(), pieces.begin(), pieces.end());
    if (pieces.empty())
      items.emplace_back();  // an empty value is a mistake, not a way to say "all"
  }
  return items;
}

void JudgingOptions::add_to(Command& command) {
  Expectations::add_to(command);
  command.repeated("--only", "PART|RULE,...", only_, "Check only these, such as rotation,NAR-3");
  command.flag("--fail-fast", fail_fast_, "Stop at the first failure");
}

RunOptions JudgingOptions::run_options(const std::optional<std::string>& list_to_update) const {
  return {scope(comma_separated(only_)), known_failures_from(known_failures(), list_to_update),
          fail_fast_, budget()};
}

void SubjectOptions::add_to(Command& command) {
  constexpr double kDay = 86'400;
  command_ = &command.trailing_words();
  command.text("--plugin", "LIBRARY", plugin_,
               "A codec behind the C interface, in place of -- COMMAND");
  command.text_or_flag(
      "--socket", "[ADDRESS:]PORT", socket_,
      "Speak over TCP, by default on a free loopback port, which is put for {port} in the command; "
      "with no command, print the port and wait");
  command.real("--timeout", "SECONDS", 0.001, kDay, timeout_,
               "How long to wait for a reply, and again for each megabyte asked (10)");
  command.real("--start-timeout", "SECONDS", 0.001, kDay, start_timeout_,
               "How long the adapter may take to start (6 times --timeout, at least 10)");
}

AdapterOptions SubjectOptions::adapter_options() const {
  if (plugin_ && socket_) throw InputError("a plugin needs no --socket");
  if (!given() || (plugin_ && !command_->empty()))
    throw InputError(
        "give either `-- COMMAND` or --plugin LIBRARY, as in: posewire check -- ./my-adapter");
  AdapterOptions options{
      plugin_ ? std::vector<std::string>{own_executable(), "serve", "--plugin=" + *plugin_}
              : *command_};
  if (socket_) options.socket = parse_socket(*socket_, "--socket");
  if (timeout_) options.timeout = Seconds(*timeout_);
  if (start_timeout_) options.start_timeout = Seconds(*start_timeout_);
  return options;
}

std::vector<std::string> SubjectOptions::words() const {
  std::vector<std::string> words;
  if (timeout_) words = {"--timeout", fmt::format("{}", *timeout_)};
  if (start_timeout_)
    words.insert(words.end(), {"--start-timeout", fmt::format("{}", *start_timeout_)});
  if (socket_) words.push_back(socket_->empty() ? "--socket" : "--socket=" + *socket_);
  if (plugin_ || !command_->empty()) words.emplace_back(plugin_ ? "--plugin" : "--");
  if (plugin_) words.push_back(*plugin_);
  words.insert(words.end(), command_->begin(), command_->end());
  return words;
}

std::vector<std::string> files_in_command(const std::vector<std::string>& command) {
  if (command.empty()) return {};
  std::vector<std::string> files = command;
  files.push_back(find_program(files[0]).string());
  for (const std::string& word : command) {  // as in --script=FILE, or sh -c 'node FILE'
    if (word.find('=') != std::string::npos) files.push_back(word.substr(word.find('=') + 1));
    for (const std::string_view piece : split(word, " \t\n=;&|<>()'\"")) files.emplace_back(piece);
  }
  return files;
}

}  // namespace posewire::suite
