#include "subject/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>

namespace posewire::suite {
namespace {

constexpr std::byte kDirt{0xA5};
constexpr std::size_t kCanaryBytes = 16;

const std::size_t kPage = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
const GuardedMemory* explained = nullptr;

void say(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

}  // namespace

GuardedMemory::~GuardedMemory() {
  if (explained == this) explained = nullptr;
  for (Block& block : blocks_) free_block(block);
}

void GuardedMemory::free_block(Block& block) const {
  if (guard_ == Guard::sanitiser) {
    std::free(block.base);
  } else if (block.base != nullptr) {
    munmap(block.base, block.capacity + kPage);
  }
  block = {};
}

void* GuardedMemory::allocate(std::size_t size, const char* name) {
  if (used_ == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[used_++];
  if (guard_ == Guard::sanitiser) {
    // AddressSanitizer lets one byte of an empty block be read, so an empty buffer is a block's
    // end.
    constexpr std::size_t kLead = 16;
    block.base = static_cast<std::byte*>(std::malloc(size == 0 ? kLead : size));
    if (block.base == nullptr) throw std::bad_alloc();
    block.data = size == 0 ? block.base + kLead : block.base;
    return std::memset(block.data, static_cast<int>(kDirt), size);
  }
  if (size > SIZE_MAX / 2) throw std::bad_alloc();
  if (block.capacity < size + kCanaryBytes) {
    free_block(block);
    const std::size_t capacity = (size + kCanaryBytes + kPage - 1) / kPage * kPage;
    void* mapped =
        mmap(nullptr, capacity + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    block.base = static_cast<std::byte*>(mapped);
    block.capacity = capacity;
    if (mprotect(block.base + capacity, kPage, PROT_NONE) != 0) throw std::bad_alloc();
  }
  block.name = name;
  block.data = block.base + block.capacity - size;
  std::memset(block.data - kCanaryBytes, static_cast<int>(kDirt), size + kCanaryBytes);
  return block.data;
}

const char* GuardedMemory::release_all() {
  const char* damaged = nullptr;
  for (; used_ > 0; --used_) {
    Block& block = blocks_[used_ - 1];
    if (guard_ == Guard::sanitiser) {
      free_block(block);
    } else if (block.data != nullptr &&
               std::count(block.data - kCanaryBytes, block.data, kDirt) != kCanaryBytes) {
      damaged = block.name;
    }
  }
  return damaged;
}

void GuardedMemory::explain_crashes() {
  explained = this;
  struct sigaction action {};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
  action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
    const auto* address = static_cast<const std::byte*>(info->si_addr);
    for (std::size_t i = 0; explained != nullptr && i < explained->used_; ++i) {
      const Block& block = explained->blocks_[i];
      const std::byte* guard = block.base + block.capacity;
      if (address < guard || address >= guard + kPage) continue;
      say("posewire: the codec read or wrote past the end of `");
      say(block.name);
      say("`\n");
    }
    raise(signal);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace posewire::suite
