// Over half of a run would go on AddressSanitizer's care for blocks of the harness, which is not
// under test. So `new` hands freed blocks out again. malloc is left alone, and so is `new` if the
// codec calls it, or has options of its own for AddressSanitizer.
#include POSEWIRE_FUZZ_CODEC_FACTS

#if !POSEWIRE_FUZZ_CODEC_NEEDS_PLAIN_HEAP

#include <array>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

struct alignas(std::max_align_t) Header {
  Header* next_free;
  std::size_t power;  // the block has room for 2^power bytes; 0 if it is malloc's own
};

// Larger blocks are few, and are not kept.
std::array<Header*, 18> free_blocks;
// True only in the main thread, where the runs are.
thread_local bool recycles = false;
[[maybe_unused]] const bool kStarted = (recycles = true);

void keep(Header* block) {
  block->next_free = free_blocks[block->power];
  free_blocks[block->power] = block;
}

// Many at once, since libFuzzer makes a slow search for leaks whenever a run's mallocs stay
// unfreed.
void stock(std::size_t power) {
  constexpr std::size_t kBatchBytes = std::size_t{1} << 19;
  const std::size_t stride = sizeof(Header) + (std::size_t{1} << power);
  auto* batch = static_cast<std::byte*>(std::malloc(kBatchBytes));
  for (std::size_t start = 0; batch != nullptr && start + stride <= kBatchBytes; start += stride)
    keep(new (batch + start) Header{nullptr, power});
}

void* take(std::size_t size) noexcept {
  const std::size_t power = std::bit_width((size - (size > 0 ? 1 : 0)) | 15U);
  if (!recycles || power >= free_blocks.size()) {
    void* memory = std::malloc(sizeof(Header) + size);
    return memory == nullptr ? nullptr : new (memory) Header{nullptr, 0} + 1;
  }
  if (free_blocks[power] == nullptr) stock(power);
  Header* block = free_blocks[power];
  if (block == nullptr) return nullptr;
  free_blocks[power] = block->next_free;
  return block + 1;
}

void give_back(void* memory) noexcept {
  if (memory == nullptr) return;
  Header* block = static_cast<Header*>(memory) - 1;
  if (block->power == 0) {
    std::free(block);
  } else if (recycles) {
    keep(block);
  }
}

}  // namespace

void* operator new(std::size_t size) {
  void* memory = take(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return take(size); }
void operator delete(void* memory) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { give_back(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { give_back(memory); }

// Far more than one run frees. The usual 256 MB are forever being paged in.
extern "C" const char* __asan_default_options() { return "quarantine_size_mb=16"; }

#endif
