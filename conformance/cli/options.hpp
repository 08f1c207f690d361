// Options that several commands share.
#pragma once

#include "adapter/adapter.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "score/scorer.hpp"

namespace posewire::suite {

std::vector<std::string> comma_separated(const std::vector<std::string>& values);

// From "PORT" or "ADDRESS:PORT". Nothing is a free port on loopback.
SocketAddress parse_socket(const std::string& typed, std::string_view option);
// Whatever in a command may name a file, which no output may then replace.
std::vector<std::string> files_in_command(const std::vector<std::string>& command);
// With no list of its own, a run watches the one that it is to update.
KnownFailures known_failures_from(const std::optional<std::string>& list,
                                  const std::optional<std::string>& list_to_update);

class LevelOption {
 public:
  explicit LevelOption(Level usual = Level::exact) : usual_(usual) {}
  void add_to(Command& command);
  Level level() const;

 private:
  Level usual_;
  std::optional<std::string> level_;
};

// What kind of codec it is: its direction, and the layout that it is built for.
class CodecOptions {
 public:
  void add_to(Command& command);
  Role role() const;
  GameLayout layout() const { return GameLayout::of(table_, registry_); }
  const std::optional<std::string>& registry() const { return registry_; }

 private:
  std::optional<std::string> role_;
  std::optional<std::string> table_;
  std::optional<std::string> registry_;
};

class JudgingOptions {
 public:
  void add_to(Command& command);
  RunOptions run_options(const std::optional<std::string>& list_to_update) const;
  const std::optional<std::string>& known_failures() const { return known_failures_; }
  void add_inputs_to(std::vector<std::string>& inputs) const {
    if (codec_.registry()) inputs.push_back(*codec_.registry());
  }

 private:
  LevelOption level_;
  CodecOptions codec_;
  std::vector<std::string> only_;
  std::optional<std::string> known_failures_;
  std::optional<std::int64_t> budget_;
  bool fail_fast_ = false;
};

// Which codec to run: `-- COMMAND`, --plugin, or whatever connects to --socket.
class SubjectOptions {
 public:
  void add_to(Command& command);
  bool given() const { return plugin_ || socket_ || !command_->empty(); }
  AdapterOptions adapter_options() const;
  // What a report names the codec by. It does not depend on where this program is.
  std::vector<std::string> source_words() const {
    return plugin_             ? std::vector<std::string>{"--plugin", *plugin_}
           : command_->empty() ? std::vector<std::string>{"--socket"}
                               : *command_;
  }
  // These options again, as they would be typed.
  std::vector<std::string> words() const;
  std::vector<std::string> files() const {
    return plugin_ ? std::vector{*plugin_} : files_in_command(*command_);
  }

 private:
  const std::vector<std::string>* command_ = nullptr;
  std::optional<std::string> plugin_;
  std::optional<std::string> socket_;
  std::optional<double> timeout_;
  std::optional<double> start_timeout_;
};

}  // namespace posewire::suite
