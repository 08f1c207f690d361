#include "platform/files.hpp"

#include <csignal>
#include <system_error>

namespace posewire::suite {

namespace fs = std::filesystem;

fs::path final_path(const fs::path& path) {
  std::error_code error;
  fs::path file = fs::absolute(path, error);
  for (int links = 0; links < 40 && fs::is_symlink(file, error); ++links)
    file = file.parent_path() / fs::read_symlink(file, error);
  const fs::path folder = fs::canonical(file.parent_path(), error);
  return error ? file : folder / file.filename();
}

bool is_same_name(const fs::path& one, const fs::path& other) { return one == other; }

bool can_rename_to(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) || !fs::exists(fs::symlink_status(path, error));
}

std::FILE* create_file_like(const fs::path& path, const fs::path& model) {
  std::signal(SIGPIPE, SIG_IGN);  // or a closed pipe would end us before the file is removed
  std::error_code error;
  const fs::file_status wanted = fs::status(model, error);
  std::FILE* file = std::fopen(path.c_str(), "wbx");
  if (file != nullptr && fs::is_regular_file(wanted))
    fs::permissions(path, wanted.permissions(), error);
  return file;
}

}  // namespace posewire::suite
