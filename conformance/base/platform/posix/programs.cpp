#include "platform/programs.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <thread>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace posewire::suite {

std::string own_executable() {
#ifdef __APPLE__
  std::string path(4096, '\0');
  auto size = static_cast<std::uint32_t>(path.size());
  return _NSGetExecutablePath(path.data(), &size) == 0 ? path.c_str() : "posewire";
#else
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? "posewire" : path.string();
#endif
}

int processor_count() {
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

std::filesystem::path find_program(const std::string& program) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || program.find('/') != std::string::npos) return program;
  std::istringstream list(folders);
  for (std::string folder; std::getline(list, folder, ':');) {
    std::filesystem::path file = std::filesystem::path(folder) / program;
    if (access(file.c_str(), X_OK) == 0) return file;
  }
  return program;
}

void* load_symbol(const std::string& library, const char* symbol) {
  // Without a slash dlopen would search the system's folders, and not this one.
  const std::string file = library.find('/') == std::string::npos ? "./" + library : library;
  void* loaded = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (loaded == nullptr) throw std::runtime_error(dlerror());
  return dlsym(loaded, symbol);
}

}  // namespace posewire::suite
