#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace posewire::suite {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Some calls fail with null, and others with INVALID_HANDLE_VALUE.
inline Handle owned(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

inline std::error_code last_error() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

inline std::wstring wide(const std::string& utf8) { return std::filesystem::path(utf8).native(); }

// For the calls that fill a buffer with a path or a variable. Empty if the call fails.
template <class Fill>
std::wstring text_from(Fill fill) {
  constexpr DWORD kLongest = 32'768;
  std::wstring text(kLongest, L'\0');
  const DWORD size = fill(text.data(), kLongest);
  return text.substr(0, size < kLongest ? size : 0);
}

// Empty unless it is a file or a folder.
std::filesystem::path path_of_handle(HANDLE handle);

}  // namespace posewire::suite
