#include "cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "platform/console.hpp"
#include "platform/programs.hpp"
#include "report/reports.hpp"
#include "results/known_list.hpp"
#include "results/verdict.hpp"
#include "support/escape.hpp"
#include "vectors/files.hpp"

namespace posewire::suite {
namespace {

SocketAddress parse_socket(const std::string& typed) {
  SocketAddress socket;
  if (typed.empty()) return socket;
  const std::size_t colon = typed.rfind(':');
  const std::optional<std::int64_t> port = parse_integer(typed.substr(colon + 1));
  if (!port || *port < 0 || *port > UINT16_MAX)
    throw InputError("--socket takes PORT or ADDRESS:PORT, such as 5000 or 0.0.0.0:5000, not " +
                     in_quotes(typed));
  socket.port = static_cast<std::uint16_t>(*port);
  if (colon != std::string::npos && lower(typed.substr(0, colon)) != "localhost")
    socket.address = typed.substr(0, colon);
  std::erase_if(socket.address, [](char c) { return c == '[' || c == ']'; });
  return socket;
}

}  // namespace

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
  const std::optional<std::string>& list = known_failures() ? known_failures() : list_to_update;
  return {scope(comma_separated(only_)),
          list ? KnownFailures(TextFile(*list), !known_failures()) : KnownFailures(), fail_fast_,
          budget()};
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
  if (socket_) options.socket = parse_socket(*socket_);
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

std::vector<std::string> SubjectOptions::files() const {
  if (plugin_) return {*plugin_};
  if (command_->empty()) return {};
  std::vector<std::string> files = *command_;
  files.push_back(find_program(files[0]).string());
  for (const std::string& word : *command_) {  // as in --script=FILE, or sh -c 'node FILE'
    if (word.find('=') != std::string::npos) files.push_back(word.substr(word.find('=') + 1));
    for (const std::string_view piece : split(word, " \t\n=;&|<>()'\"")) files.emplace_back(piece);
  }
  return files;
}

void ReportOptions::add_to(Command& command) {
  command.text("--json", "FILE", paths_[0], "Write a JSON report; - is standard output");
  command.text("--junit", "FILE", paths_[1], "Write a JUnit XML report");
  command.text("--html", "FILE", paths_[2], "Write an HTML report");
  command.text("--write-known-failures", "FILE", paths_[3],
               "Write what failed as a list for --known-failures, or update that list");
}

void ReportOptions::open(const std::vector<std::string>& inputs,
                         const std::optional<std::string>& known_failures) {
  inputs_ = inputs;
  files_[3] = open_another(paths_[3]);
  if (files_[3] != nullptr && files_[3]->replaces_a_file()) old_list_ = paths_[3];
  if (std::error_code error;
      known_failures && std::filesystem::is_regular_file(*known_failures, error))
    old_list_ = known_failures;
  if (known_failures) inputs_.push_back(*known_failures);
  for (std::size_t i = 0; i < 3; ++i) files_[i] = open_another(paths_[i]);
}

int ReportOptions::write(Results results) {
  constexpr std::array kWriters = {json_report, junit_report, html_report};
  if (results.vectors_digest.empty() && (paths_[0] || paths_[2]))
    results.vectors_digest = vectors_digest();
  // Half a run cannot tell what the list should be.
  const bool writes_the_list =
      files_[3] != nullptr && !results.interrupted && !results.stopped_early;
  if (files_[3] != nullptr && !writes_the_list) {
    files_[3]->discard();
    results.notes.push_back(
        fmt::format("no list was written to {}, since the run {}", in_quotes(paths_[3].value()),
                    results.interrupted ? "was interrupted"
                                        : "stopped at the first failure; leave out --fail-fast"));
  }
  for (std::size_t i = 0; i < kWriters.size(); ++i) {
    if (files_[i] != nullptr) files_[i]->write(kWriters[i](results));
  }
  if (writes_the_list) {
    files_[3]->write(updated_known_list(
        old_list_ ? std::optional(TextFile(*old_list_)) : std::nullopt, results));
  }
  outputs_.commit_and_print(terminal_report(results, outputs_.takes_colour()));
  return verdict_of(results).exit_status;
}

}  // namespace posewire::suite
