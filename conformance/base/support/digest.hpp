#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "posewire/bits.hpp"

namespace posewire::suite {

// XXH3, 64 bits, seed 0, of a stream.
class Xxh3 {
 public:
  Xxh3();
  ~Xxh3();
  Xxh3(const Xxh3&) = delete;
  Xxh3& operator=(const Xxh3&) = delete;

  void add(std::string_view bytes);
  void add_little_endian(std::span<const Word> words);
  std::uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// XXH64, which every release of xxhsum can check, as 16 hex digits.
std::string file_digest(std::string_view content);

}  // namespace posewire::suite
