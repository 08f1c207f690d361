#pragma once

#include <cstdint>
#include <string_view>

#include "posewire/bits.hpp"

namespace posewire::suite {

// SplitMix64. The standard library's distributions differ between platforms, and vectors must not.
// Never draw twice in one expression whose order of evaluation is open.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}
  // A stream of its own for each name, so that adding a case moves no other.
  explicit Random(std::string_view name, std::uint64_t seed = 0) : state_(seed) {
    for (const char c : name) state_ = next() + static_cast<unsigned char>(c);
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
  }
  Word word() { return static_cast<Word>(next() >> 32); }
  int below(std::uint64_t bound) { return static_cast<int>(next() % bound); }
  int between(int low, int high) { return low + below(static_cast<Word>(high - low) + 1U); }
  bool percent(int chance) { return below(100) < chance; }
  double signed_unit() { return static_cast<double>(next() >> 11) * 0x1p-52 - 1; }

 private:
  std::uint64_t state_;
};

}  // namespace posewire::suite
