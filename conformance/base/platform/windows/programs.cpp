#include "platform/programs.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "platform/files.hpp"
#include "platform/windows/win32.hpp"

namespace posewire::suite {

namespace fs = std::filesystem;

namespace {

// Empty if there is none. The bare name does not count: npm puts a script for bash called `npx`
// beside npx.cmd.
fs::path runnable(const fs::path& stem) {
  std::error_code error;
  for (const wchar_t* extension : {L".com", L".exe", L".bat", L".cmd"}) {
    fs::path file = stem;
    if (!is_same_name(stem.extension(), extension)) file += extension;
    if (fs::is_regular_file(file, error)) return file;
  }
  return {};
}

}  // namespace

std::string own_executable() {
  return fs::path(text_from([](wchar_t* text, DWORD size) {
           return GetModuleFileNameW(nullptr, text, size);
         }))
      .string();
}

int processor_count() {
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

// As in PowerShell, the current folder is not searched.
fs::path find_program(const std::string& program) {
  const fs::path typed = program;
  if (typed.has_parent_path()) return runnable(typed).empty() ? typed : runnable(typed);
  std::wistringstream list(text_from(
      [](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(L"PATH", text, size); }));
  for (std::wstring folder; std::getline(list, folder, L';');) {
    std::erase(folder, L'"');
    if (folder.empty()) continue;
    if (fs::path file = runnable(folder / typed); !file.empty()) return file;
  }
  return typed;
}

void* load_symbol(const std::string& library, const char* symbol) {
  // With a full path, the DLLs that it needs are looked for beside it.
  const fs::path file = final_path(library);
  const HMODULE loaded = LoadLibraryExW(file.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (loaded != nullptr) return reinterpret_cast<void*>(GetProcAddress(loaded, symbol));
  const std::error_code error = last_error();
  std::string cause = error.message();
  if (error.value() == ERROR_BAD_EXE_FORMAT) cause = "it is not a 64-bit Windows DLL";
  if (std::error_code ignored; error.value() == ERROR_MOD_NOT_FOUND)
    cause = fs::exists(file, ignored) ? "a DLL that it needs is missing" : "there is no such file";
  throw std::runtime_error(library + ": " + cause);
}

}  // namespace posewire::suite
