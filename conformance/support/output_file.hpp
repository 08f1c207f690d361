#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace posewire::suite {

// A file that appears whole or not at all: it is written beside its place, and commit() renames
// it. Opening early finds a bad path before a long run. "-", a pipe or a device is written
// directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  // Finds a full disk now, for those who commit several files together.
  void flush();
  void commit();
  // Leaves the place as it was; commit() then does nothing.
  void discard();

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::string name_;
  std::string target_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::string& path, std::string_view content);
void create_folder(const std::string& path);

}  // namespace posewire::suite
