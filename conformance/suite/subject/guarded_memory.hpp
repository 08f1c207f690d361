#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace posewire::suite {

// Buffers for a codec that we do not trust with them. Each has exactly the size asked for and
// starts dirty.
class GuardedMemory {
 public:
  enum class Guard {
    pages,      // a buffer ends at a page that cannot be touched, and has a canary in front
    sanitiser,  // each is a malloc block of its own, for AddressSanitizer to watch
  };

  explicit GuardedMemory(Guard guard) : guard_(guard) {}
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;

  // `name` is a literal, for the message when the buffer is overrun.
  void* allocate(std::size_t size, const char* name);
  // Makes the last buffer an input: it must stay as it now is.
  void seal();
  // Ends every buffer's life. Says what was done to one that should not have been, if anything.
  std::optional<std::string> release_all();

  template <class T>
  T* output(std::size_t count, const char* name) {
    return static_cast<T*>(allocate(count * sizeof(T), name));
  }
  template <class Range>
  auto* input(const Range& items, const char* name) {
    auto* copy = output<typename Range::value_type>(items.size(), name);
    std::copy(items.begin(), items.end(), copy);
    seal();
    return copy;
  }

  // Makes a touch of a guard page say which buffer was overrun before the process dies.
  void explain_crashes();

 private:
  struct Block {
    std::span<std::byte> whole;
    std::byte* data = nullptr;
    const char* name = "";
    std::size_t size = 0;
    std::vector<std::byte> sealed;
  };

  void free_block(Block& block) const;

  Guard guard_;
  std::vector<Block> blocks_;
  std::size_t used_ = 0;
};

}  // namespace posewire::suite
