#include "harness/sanitised_heap.hpp"

#include <array>
#include <cstdlib>
#include <deque>
#include <new>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#ifdef __ELF__
// Null without AddressSanitizer.
extern "C" __attribute__((weak)) void __asan_poison_memory_region(const volatile void*,
                                                                  std::size_t);
extern "C" __attribute__((weak)) void __asan_unpoison_memory_region(const volatile void*,
                                                                    std::size_t);
extern "C" __attribute__((weak)) int __asan_address_is_poisoned(const volatile void*);
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace posewire::suite {
namespace {

class MallocHeap : public GuardedMemory::Heap {
 public:
  std::byte* take(std::size_t size) override {
    void* block = std::malloc(size);
    if (block == nullptr) throw std::bad_alloc();
    return static_cast<std::byte*>(block);
  }
  void give_back(std::span<std::byte> block) override { std::free(block.data()); }
};

#ifdef __ELF__
// AddressSanitizer's malloc and free took a sixth of a run, so small blocks are used again. Each
// first waits in a queue, poisoned, where a pointer that the codec has kept is still caught.
class RestingHeap : public MallocHeap {
 public:
  // All at once, since libFuzzer searches for leaks after a run whose mallocs stay unfreed.
  RestingHeap() {
    for (std::size_t size = 1; size < resting_.size(); ++size) {
      while (resting_[size].size() < kQueueLength) rest({MallocHeap::take(size), size});
    }
  }

  std::byte* take(std::size_t size) override {
    if (size >= resting_.size() || resting_[size].size() <= kQueueLength / 2)
      return MallocHeap::take(size);
    std::byte* block = resting_[size].front();
    resting_[size].pop_front();
    __asan_unpoison_memory_region(block, size);
    return block;
  }

  void give_back(std::span<std::byte> block) override {
    const bool has_room =
        block.size() < resting_.size() && resting_[block.size()].size() < kQueueLength;
    // If the codec has freed it, freeing it again gets that reported.
    if (!has_room || __asan_address_is_poisoned(block.data()) != 0)
      return MallocHeap::give_back(block);
    rest(block);
  }

 private:
  static constexpr std::size_t kQueueLength = 32;

  void rest(std::span<std::byte> block) {
    __asan_poison_memory_region(block.data(), block.size());
    resting_[block.size()].push_back(block.data());
  }

  std::array<std::deque<std::byte*>, 128> resting_;  // by size
};
#endif

GuardedMemory::Heap* new_heap() {
#ifdef __ELF__
  // AFL++ has stubs for the other two, so they do not show that it is there.
  if (__asan_address_is_poisoned != nullptr) return new RestingHeap;
#endif
  return new MallocHeap;
}

}  // namespace

GuardedMemory::Heap& sanitised_heap() {
  static GuardedMemory::Heap* const heap = new_heap();  // it outlives the last search for leaks
  return *heap;
}

}  // namespace posewire::suite
