// The reports of a run that has a verdict.
#pragma once

#include "cli/outputs.hpp"
#include "results/results.hpp"

namespace posewire::suite {

class ReportOptions {
 public:
  void add_to(Command& command);
  // The run's list of known failures is an input too, but --write-known-failures may update it.
  void open(const std::vector<std::string>& inputs,
            const std::optional<std::string>& known_failures = std::nullopt,
            OutputKind kind = OutputKind::report);
  OutputFile* open_record(const std::optional<std::string>& path, OutputKind kind) {
    return outputs_.open(path, inputs_, kind);
  }
  // The list that --write-known-failures starts from, once the files are open.
  const std::optional<std::string>& old_list() const { return old_list_; }
  bool writes_a_list() const { return list_path_.has_value(); }
  // Writes every report of `run`, and returns the exit status. If it throws InputError, the reports
  // say that, with what `unrun` has, so that no earlier verdict is left looking current.
  int write(const std::function<Results()>& run, Results unrun = {});

 private:
  std::vector<std::pair<OutputFile*, std::string>> reports_of(Results& results) const;
  void write_list(Results& results);

  std::array<std::optional<std::string>, 4> paths_;
  std::array<OutputFile*, 4> files_{};
  std::optional<std::string> list_path_;
  OutputFile* list_ = nullptr;
  std::vector<std::string> inputs_;
  std::optional<std::string> old_list_;
  Outputs outputs_;
};

}  // namespace posewire::suite
