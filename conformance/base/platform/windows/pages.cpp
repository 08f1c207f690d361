#include "platform/pages.hpp"

#include <cstdint>
#include <new>

#include "platform/windows/win32.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kPage = 4096;  // on x86-64 and on arm64
void (*explain_bad_access)(const void*) = nullptr;

LONG WINAPI look_at_exception(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  if (record.ExceptionCode == EXCEPTION_ACCESS_VIOLATION)
    explain_bad_access(reinterpret_cast<const void*>(record.ExceptionInformation[1]));
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

std::span<std::byte> map_guarded(std::size_t size) {
  if (size > SIZE_MAX / 2) throw std::bad_alloc();
  const std::size_t capacity = (size + kPage - 1) / kPage * kPage;
  auto* base = static_cast<std::byte*>(
      VirtualAlloc(nullptr, capacity + kPage, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
  DWORD before = 0;
  if (base == nullptr || !VirtualProtect(base + capacity, kPage, PAGE_NOACCESS, &before))
    throw std::bad_alloc();
  return {base, capacity};
}

void unmap_guarded(std::span<std::byte> pages) {
  if (!pages.empty()) VirtualFree(pages.data(), 0, MEM_RELEASE);
}

bool is_in_guard_of(std::span<const std::byte> pages, const void* address) {
  const std::byte* guard = pages.data() + pages.size();
  return address >= guard && address < guard + kPage;
}

void on_bad_access(void (*explain)(const void*)) {
  explain_bad_access = explain;
  AddVectoredExceptionHandler(1, look_at_exception);
}

void say_while_crashing(std::string_view text) {
  DWORD written = 0;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data(), static_cast<DWORD>(text.size()), &written,
            nullptr);
}

}  // namespace posewire::suite
