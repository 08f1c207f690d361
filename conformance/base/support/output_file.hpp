#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace posewire::suite {

// Where writing to a path ends up, however the path is spelt. "-" is standard output.
struct Destination {
  explicit Destination(const std::string& path);

  // Whether writing here would change that file.
  bool overwrites(const std::filesystem::path& input) const;
  bool collides_with(const Destination& other) const;

  std::optional<int> descriptor;  // if it is one of the program's own streams
  std::filesystem::path file;     // with every link followed
};

// A file that appears whole or not at all: it is written beside its place, and commit() renames
// it. Opening early finds a bad path before a long run. A stream, a pipe or a device is written
// directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const Destination& destination() const { return destination_; }
  bool replaces_a_file() const;

  void write(std::string_view bytes);
  // Finds a full disk now, for those who commit several files together.
  void flush();
  void commit();
  // Leaves the place as it was; commit() then does nothing.
  void discard();

 private:
  void open_beside();
  [[noreturn]] void fail(std::string_view cause) const;

  std::string name_;
  Destination destination_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::string& path, std::string_view content);
void create_folder(const std::string& path);

}  // namespace posewire::suite
