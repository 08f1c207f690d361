#include "platform/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

namespace posewire::suite {
namespace {

bool is_capable_terminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

void prepare_standard_streams() {}

bool output_takes_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_capable_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

bool errors_go_to_terminal() { return is_capable_terminal(STDERR_FILENO); }
bool input_is_terminal() { return isatty(STDIN_FILENO) != 0; }

std::size_t read_standard_input(std::span<char> buffer) {
  while (true) {
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  }
}

std::FILE* reserve_standard_output() {
  std::FILE* output = open_descriptor(STDOUT_FILENO);
  if (output == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

std::optional<int> descriptor_behind(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path hop = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks && !hop.empty(); ++links) {
    if (fs::equivalent(hop.parent_path(), "/dev/fd", error) && fs::exists(hop, error) &&
        !fs::is_directory(hop, error))
      return std::stoi(hop.filename().string());
    hop = fs::is_symlink(hop, error) ? hop.parent_path() / fs::read_symlink(hop, error) : "";
  }
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fs::is_regular_file(path, error) && fs::equivalent(path, path_of_descriptor(stream), error))
      return stream;
  }
  return std::nullopt;
}

std::FILE* open_descriptor(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  return copy < 0 ? nullptr : fdopen(copy, "wb");
}

std::filesystem::path path_of_descriptor(int descriptor) {
  return "/dev/fd/" + std::to_string(descriptor);
}

}  // namespace posewire::suite
