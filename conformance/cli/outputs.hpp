#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace posewire::suite {

void print(std::string_view text);

// A command's files. They are opened before the run, so that a bad path does not waste it.
class Outputs {
 public:
  // Throws InputError if the path leads to another output, to one of `inputs` or to this program.
  // An input "-" is whatever file standard input comes from.
  OutputFile* open(const std::optional<std::string>& path, const std::vector<std::string>& inputs);
  // The text for people goes to standard error if a file has taken standard output.
  void commit_and_print(std::string_view text);
  bool takes_colour() const;

 private:
  bool has_standard_output() const;

  std::list<OutputFile> files_;
};

}  // namespace posewire::suite
