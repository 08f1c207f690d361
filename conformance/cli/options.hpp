// Options that several commands share.
#pragma once

#include "adapter/adapter.hpp"
#include "cli/command.hpp"
#include "cli/outputs.hpp"
#include "results/expectations.hpp"
#include "score/scorer.hpp"

namespace posewire::suite {

std::vector<std::string> comma_separated(const std::vector<std::string>& values);

class JudgingOptions : public Expectations {
 public:
  void add_to(Command& command);
  // With no list of its own, the run watches the one that it is to update.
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
  // Whatever in them may name a file, which no output may then replace.
  std::vector<std::string> files() const;

 private:
  const std::vector<std::string>* command_ = nullptr;
  std::optional<std::string> plugin_;
  std::optional<std::string> socket_;
  std::optional<double> timeout_;
  std::optional<double> start_timeout_;
};

class ReportOptions {
 public:
  void add_to(Command& command);
  // The run's list of known failures is an input too, but --write-known-failures may update it.
  void open(const std::vector<std::string>& inputs,
            const std::optional<std::string>& known_failures = std::nullopt);
  OutputFile* open_another(const std::optional<std::string>& path) {
    return outputs_.open(path, inputs_);
  }
  // The list that --write-known-failures starts from, once the files are open.
  const std::optional<std::string>& old_list() const { return old_list_; }
  bool writes_a_list() const { return paths_[3].has_value(); }
  // Writes every report, and returns the exit status.
  int write(Results results);

 private:
  std::array<std::optional<std::string>, 4> paths_;
  std::array<OutputFile*, 4> files_{};
  std::vector<std::string> inputs_;
  std::optional<std::string> old_list_;
  Outputs outputs_;
};

}  // namespace posewire::suite
