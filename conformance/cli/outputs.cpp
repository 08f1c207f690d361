#include "cli/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/console.hpp"
#include "platform/programs.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

void print(std::string_view text) { write_file("-", text); }

void Outputs::add_to(Command& command) {
  command.flag("--force", force_, "Replace a file that is not an earlier output of posewire");
}

OutputFile* Outputs::open(const std::optional<std::string>& path,
                          const std::vector<std::string>& inputs, OutputKind kind) {
  if (!path) return nullptr;
  const Destination destination(*path);
  const auto protect = [&](const std::string& input) {
    if (!destination.overwrites(input == "-" ? path_of_descriptor(0).string() : input)) return;
    throw InputError(fmt::format("writing {} would overwrite {}, which this run reads",
                                 in_quotes(*path),
                                 input == "-" ? "standard input" : in_quotes(input)));
  };
  std::for_each(inputs.begin(), inputs.end(), protect);
  protect(own_executable());
  for (const OutputFile& other : files_) {
    if (!destination.collides_with(other.destination())) continue;
    throw InputError(fmt::format("{} is named for two outputs; one would overwrite the other",
                                 in_quotes(*path)));
  }
  if (std::error_code error; !force_ && !destination.descriptor &&
                             std::filesystem::is_regular_file(destination.file, error) &&
                             !is_earlier_output(destination.file, kind)) {
    throw InputError(
        fmt::format("{} is there already, and is not an earlier output of this kind; nothing was "
                    "written. If that is the output's name, give --force to replace it",
                    in_quotes(*path)));
  }
  return &files_.emplace_back(*path);
}

bool Outputs::has_standard_output() const {
  return std::any_of(files_.begin(), files_.end(), [](const OutputFile& file) {
    return file.destination().descriptor == kStandardOutput;
  });
}

bool Outputs::takes_colour() const { return output_takes_colour() && !has_standard_output(); }

void Outputs::commit() {
  for (OutputFile& file : files_) file.flush();
  for (OutputFile& file : files_) file.commit();
}

void Outputs::commit_only(const std::vector<std::pair<OutputFile*, std::string>>& contents) {
  for (OutputFile& file : files_) {
    const auto content =
        std::ranges::find(contents, &file, &std::pair<OutputFile*, std::string>::first);
    content == contents.end() ? file.discard() : file.write(content->second);
  }
  commit();
}

void Outputs::commit_and_print(std::string_view text) {
  commit();
  print_text(text);
}

void Outputs::print_text(std::string_view text) const {
  if (has_standard_output()) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  } else {
    print(text);
  }
}

}  // namespace posewire::suite
