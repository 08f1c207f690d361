#include "platform/files.hpp"

#include <fcntl.h>
#include <io.h>

#include <cerrno>
#include <cstdint>
#include <vector>

#include "platform/windows/win32.hpp"

namespace posewire::suite {

namespace fs = std::filesystem;

namespace {

// In full, NUL, CON and a pipe all start so.
bool is_device(const fs::path& path) { return path.native().starts_with(LR"(\\.\)"); }

fs::path path_behind_links(const fs::path& path) {
  const Handle file =
      owned(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                        FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  return file ? path_of_handle(file.get()) : fs::path();
}

int errno_of(DWORD error) {
  if (error == ERROR_FILE_EXISTS) return EEXIST;
  if (error == ERROR_PATH_NOT_FOUND) return ENOENT;
  if (error == ERROR_DISK_FULL) return ENOSPC;
  return error == ERROR_INVALID_NAME ? EINVAL : EACCES;
}

}  // namespace

fs::path path_of_handle(HANDLE handle) {
  if (GetFileType(handle) != FILE_TYPE_DISK) return {};
  const std::wstring path = text_from(
      [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(handle, text, size, 0); });
  // MinGW's std::filesystem knows neither prefix.
  if (path.starts_with(LR"(\\?\UNC\)")) return L"\\" + path.substr(7);
  return path.starts_with(LR"(\\?\)") ? path.substr(4) : path;
}

fs::path final_path(const fs::path& path) {
  const fs::path full = text_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, text, nullptr);
  });
  if (is_device(full)) return full;
  if (fs::path file = path_behind_links(full); !file.empty()) return file;
  const fs::path folder = path_behind_links(full.parent_path());
  return folder.empty() ? full : folder / full.filename();
}

bool is_same_name(const fs::path& one, const fs::path& other) {
  return CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_EQUAL;
}

bool can_rename_to(const fs::path& path) {
  std::error_code error;
  return !is_device(path) && !fs::is_directory(path, error);
}

std::FILE* create_file_like(const fs::path& path, const fs::path& model) {
  DWORD size = 0;
  GetFileSecurityW(model.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> rights(size);
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, FALSE};
  if (GetFileSecurityW(model.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size))
    security.lpSecurityDescriptor = rights.data();
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &security,
                                  CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file != INVALID_HANDLE_VALUE)
    return _fdopen(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), _O_WRONLY), "wb");
  errno = errno_of(GetLastError());
  return nullptr;
}

}  // namespace posewire::suite
