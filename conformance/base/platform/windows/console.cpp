#include "platform/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "platform/files.hpp"
#include "platform/windows/win32.hpp"

namespace posewire::suite {
namespace {

constexpr int kStandardInput = 0;
constexpr int kStandardError = 2;

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

// Nothing if it is not a console. _isatty() would take NUL for one.
std::optional<DWORD> console_mode(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) ? std::optional(mode) : std::nullopt;
}

bool is_capable_terminal(int descriptor) {
  return (console_mode(descriptor).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace

void prepare_standard_streams() {
  for (const int stream : {kStandardInput, kStandardOutput, kStandardError})
    _setmode(stream, _O_BINARY);
  for (const int stream : {kStandardOutput, kStandardError}) {
    if (const std::optional<DWORD> mode = console_mode(stream))
      SetConsoleMode(handle_of(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // The code page is the console's, which the shell shares, and would outlast the program.
  static const UINT shells_code_page = GetConsoleOutputCP();
  if ((console_mode(kStandardOutput) || console_mode(kStandardError)) &&
      SetConsoleOutputCP(CP_UTF8)) {
    std::atexit([] {
      std::fflush(nullptr);
      SetConsoleOutputCP(shells_code_page);
    });
  }
}

bool output_takes_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_capable_terminal(kStandardOutput) && (no_colour == nullptr || *no_colour == '\0');
}

bool errors_go_to_terminal() { return is_capable_terminal(kStandardError); }
bool input_is_terminal() { return console_mode(kStandardInput).has_value(); }

std::size_t read_standard_input(std::span<char> buffer) {
  const int size = _read(kStandardInput, buffer.data(), static_cast<unsigned>(buffer.size()));
  if (size < 0)
    throw std::system_error(errno, std::generic_category(), "cannot read standard input");
  return static_cast<std::size_t>(size);
}

std::FILE* reserve_standard_output() {
  std::FILE* output = open_descriptor(kStandardOutput);
  if (output == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  _dup2(kStandardError, kStandardOutput);
  // A plugin may bring a C runtime of its own, which asks the system.
  SetStdHandle(STD_OUTPUT_HANDLE, handle_of(kStandardOutput));
  return output;
}

std::optional<int> descriptor_behind(const std::filesystem::path& path) {
  // Windows has no such names, but a script may be for several systems.
  if (path == "/dev/stdout") return kStandardOutput;
  if (path == "/dev/stderr") return kStandardError;
  for (const int stream : {kStandardOutput, kStandardError}) {
    const std::filesystem::path file = path_of_descriptor(stream);
    if (!file.empty() && is_same_name(file, final_path(path))) return stream;
  }
  return std::nullopt;
}

std::FILE* open_descriptor(int descriptor) {
  const int copy = _dup(descriptor);
  if (copy < 0) return nullptr;
  SetHandleInformation(handle_of(copy), HANDLE_FLAG_INHERIT, 0);
  return _fdopen(copy, "wb");
}

std::filesystem::path path_of_descriptor(int descriptor) {
  return path_of_handle(handle_of(descriptor));
}

}  // namespace posewire::suite
