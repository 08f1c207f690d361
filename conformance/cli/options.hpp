// Options that several commands share.
#pragma once

#include <list>

#include "cli/command.hpp"
#include "run/scorer.hpp"
#include "subject/adapter.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {

void print(std::string_view text);
std::vector<std::string> comma_separated(const std::vector<std::string>& values);

class LevelOption {
 public:
  void add_to(Command& command);
  Level level() const;

 private:
  std::optional<std::string> level_;
};

class JudgingOptions {
 public:
  void add_to(Command& command);
  RunOptions run_options() const;

 private:
  LevelOption level_;
  std::vector<std::string> only_;
  std::optional<std::string> known_failures_;
  bool fail_fast_ = false;
};

// Which codec to run: `-- COMMAND` or --plugin.
class SubjectOptions {
 public:
  void add_to(Command& command);
  bool given() const { return plugin_ || !command_->empty(); }
  AdapterOptions adapter_options() const;
  // These options again, as they would be typed.
  std::vector<std::string> words() const;

 private:
  const std::vector<std::string>* command_ = nullptr;
  std::optional<std::string> plugin_;
  std::optional<double> timeout_;
  std::optional<double> start_timeout_;
};

// Files that are opened before a run, so that a bad path does not waste it.
class Outputs {
 public:
  // Throws InputError if the path is another output's, or one of `inputs`.
  OutputFile* open(const std::optional<std::string>& path,
                   const std::vector<std::string>& inputs = {});
  // The text for people goes to standard error if a file has taken standard output.
  void commit_and_print(std::string_view text);
  bool takes_colour() const;

 private:
  std::list<OutputFile> files_;
  std::vector<std::string> paths_;
};

class ReportOptions {
 public:
  void add_to(Command& command);
  void open(const std::vector<std::string>& inputs = {});
  Outputs& outputs() { return outputs_; }
  // Writes every report, and returns the exit status.
  int write(Results results);

 private:
  std::array<std::optional<std::string>, 4> paths_;
  std::array<OutputFile*, 4> files_{};
  Outputs outputs_;
};

}  // namespace posewire::suite
