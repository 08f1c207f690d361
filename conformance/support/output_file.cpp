#include "support/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path) : name_(printable(path)), target_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (path.empty()) throw InputError("cannot write a file with an empty name");
  if (path == "-" || path == "/dev/stdout") {
    file_ = stdout;
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wb");
  } else {
    // Through a link, the file it points to is replaced and the link is kept.
    if (fs::exists(status)) target_ = fs::canonical(path, error).string();
    int attempt = 0;
    do {
      temporary_ = fmt::format("{}.{}.part", target_, attempt++);
      file_ = std::fopen(temporary_.c_str(), "wbx");
    } while (file_ == nullptr && errno == EEXIST);
  }
  if (file_ == nullptr) fail(std::strerror(errno));
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::discard() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
  file_ = nullptr;
  temporary_.clear();
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(std::strerror(errno));
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail(std::strerror(errno));
}

void OutputFile::commit() {
  if (file_ == nullptr) return;
  flush();
  if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0)
    fail(std::strerror(errno));
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail(error.message());
  temporary_.clear();
}

void OutputFile::fail(std::string_view cause) const {
  throw InputError(fmt::format("cannot write {}: {}", name_, cause));
}

void write_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

void create_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw InputError(fmt::format("cannot create {}: {}", printable(path), error.message()));
  }
}

}  // namespace posewire::suite
