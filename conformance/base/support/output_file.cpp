#include "support/output_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "platform/console.hpp"
#include "platform/files.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

namespace fs = std::filesystem;

Destination::Destination(const std::string& path)
    : descriptor(path == "-" ? kStandardOutput : descriptor_behind(path)) {
  if (path.empty()) throw InputError("cannot write a file with an empty name");
  file = descriptor ? path_of_descriptor(*descriptor) : final_path(path);
}

bool Destination::overwrites(const fs::path& input) const {
  std::error_code error;
  return fs::is_regular_file(file, error) && fs::equivalent(file, input, error);
}

bool Destination::collides_with(const Destination& other) const {
  if (descriptor && other.descriptor) return descriptor == other.descriptor;
  std::error_code error;
  return overwrites(other.file) ||
         (is_same_name(file, other.file) && !fs::is_character_file(file, error));
}

OutputFile::OutputFile(const std::string& path) : name_(printable(path)), destination_(path) {
  if (destination_.descriptor) {
    file_ = open_descriptor(*destination_.descriptor);
  } else if (can_rename_to(destination_.file)) {
    open_beside();
  } else {
    file_ = std::fopen(path.c_str(), "wb");
  }
  if (file_ == nullptr) fail(std::strerror(errno));
}

bool OutputFile::replaces_a_file() const {
  std::error_code error;
  return !destination_.descriptor && fs::is_regular_file(destination_.file, error);
}

void OutputFile::open_beside() {
  int attempt = 0;
  do {
    temporary_ = fmt::format("{}.{}.part", destination_.file.string(), attempt++);
    // A private file must not be open to others even for a moment.
    file_ = create_file_like(temporary_, destination_.file);
  } while (file_ == nullptr && errno == EEXIST);
}

OutputFile::~OutputFile() { discard(); }

void OutputFile::discard() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
  file_ = nullptr;
  temporary_.clear();
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(std::strerror(errno));
}

void OutputFile::flush() {
  if (file_ != nullptr && std::fflush(file_) != 0) fail(std::strerror(errno));
}

void OutputFile::commit() {
  if (file_ == nullptr) return;
  flush();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(std::strerror(errno));
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, destination_.file, error);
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
