#include "subject/guarded_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "platform/pages.hpp"

namespace posewire::suite {
namespace {

constexpr std::byte kDirt{0xA5};
constexpr std::size_t kCanaryBytes = 16;

const GuardedMemory* explained = nullptr;

}  // namespace

GuardedMemory::~GuardedMemory() {
  if (explained == this) explained = nullptr;
  for (Block& block : blocks_) free_block(block);
}

void GuardedMemory::free_block(Block& block) const {
  if (guard_ == Guard::sanitiser) {
    std::free(block.whole.data());
  } else {
    unmap_guarded(block.whole);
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
    const std::size_t capacity = size == 0 ? kLead : size;
    void* const memory = std::malloc(capacity);
    if (memory == nullptr) throw std::bad_alloc();
    block.whole = {static_cast<std::byte*>(memory), capacity};
  } else if (block.whole.size() < kCanaryBytes || block.whole.size() - kCanaryBytes < size) {
    free_block(block);
    block.whole = map_guarded(std::max(size, size + kCanaryBytes));
  }
  block.name = name;
  block.data = block.whole.last(size).data();
  block.size = size;
  block.sealed.clear();
  const std::size_t canary = guard_ == Guard::pages ? kCanaryBytes : 0;
  std::memset(block.data - canary, static_cast<int>(kDirt), canary + size);
  return block.data;
}

void GuardedMemory::seal() {
  Block& block = blocks_[used_ - 1];
  block.sealed.assign(block.data, block.data + block.size);
}

std::optional<std::string> GuardedMemory::release_all() {
  std::optional<std::string> damaged;
  for (; used_ > 0; --used_) {
    Block& block = blocks_[used_ - 1];
    if (!block.sealed.empty() && std::memcmp(block.data, block.sealed.data(), block.size) != 0)
      damaged = fmt::format("the codec changed `{}`, which is read-only", block.name);
    if (guard_ == Guard::sanitiser) {
      free_block(block);
    } else if (block.data != nullptr &&
               std::count(block.data - kCanaryBytes, block.data, kDirt) != kCanaryBytes) {
      damaged = fmt::format("the codec wrote in front of `{}`", block.name);
    }
  }
  return damaged;
}

void GuardedMemory::explain_crashes() {
  explained = this;
  on_bad_access([](const void* address) {
    for (std::size_t i = 0; explained != nullptr && i < explained->used_; ++i) {
      const Block& block = explained->blocks_[i];
      if (!is_in_guard_of(block.whole, address)) continue;
      for (const char* text :
           {"posewire: the codec read or wrote past the end of `", block.name, "`\n"})
        say_while_crashing(text);
    }
  });
}

}  // namespace posewire::suite
