#include "platform/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <new>

namespace posewire::suite {
namespace {

const std::size_t kPage = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
void (*explain_bad_access)(const void*) = nullptr;

}  // namespace

std::span<std::byte> map_guarded(std::size_t size) {
  if (size > SIZE_MAX / 2) throw std::bad_alloc();
  const std::size_t capacity = (size + kPage - 1) / kPage * kPage;
  void* mapped =
      mmap(nullptr, capacity + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  auto* base = static_cast<std::byte*>(mapped);
  if (mprotect(base + capacity, kPage, PROT_NONE) != 0) throw std::bad_alloc();
  return {base, capacity};
}

void unmap_guarded(std::span<std::byte> pages) {
  if (!pages.empty()) munmap(pages.data(), pages.size() + kPage);
}

bool is_in_guard_of(std::span<const std::byte> pages, const void* address) {
  const std::byte* guard = pages.data() + pages.size();
  return address >= guard && address < guard + kPage;
}

void on_bad_access(void (*explain)(const void*)) {
  explain_bad_access = explain;
  struct sigaction action {};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
  action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
    explain_bad_access(info->si_addr);
    raise(signal);
  };
  sigaction(SIGSEGV, &action, nullptr);
  sigaction(SIGBUS, &action, nullptr);  // what macOS sends for a guard page
}

void say_while_crashing(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace posewire::suite
