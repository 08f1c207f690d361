// Options that several commands share.
#pragma once

#include "adapter/adapter.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "results/expectations.hpp"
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

class JudgingOptions : public Expectations {
 public:
  using Expectations::Expectations;
  void add_to(Command& command);
  RunOptions run_options(const std::optional<std::string>& list_to_update) const;
  void add_inputs_to(std::vector<std::string>& inputs) const {
    if (registry()) inputs.push_back(*registry());
  }

 private:
  std::vector<std::string> only_;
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
