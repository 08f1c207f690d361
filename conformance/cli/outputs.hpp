#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/earlier_output.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {

void print(std::string_view text);

// A command's files. They are opened before the run, so that a bad path does not waste it.
class Outputs {
 public:
  void add_to(Command& command);
  // Throws InputError if the path leads to another output, to one of `inputs` or to this program;
  // or, without --force, to a file that is not an earlier output of that kind. An input "-" is
  // whatever file standard input comes from.
  OutputFile* open(const std::optional<std::string>& path, const std::vector<std::string>& inputs,
                   OutputKind kind = OutputKind::report);
  // The text for people goes to standard error if a file has taken standard output.
  void print_text(std::string_view text) const;
  void commit_and_print(std::string_view text);
  void commit();
  // After an error, and before any of them was written: writes these, and drops the rest.
  void commit_only(const std::vector<std::pair<OutputFile*, std::string>>& contents);
  bool takes_colour() const;
  bool has_standard_output() const;

 private:
  bool force_ = false;
  std::list<OutputFile> files_;
};

}  // namespace posewire::suite
