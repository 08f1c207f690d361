#include "support/digest.hpp"

#include <fmt/format.h>

#include <bit>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace posewire::suite {

struct Xxh3::State {
  XXH3_state_t state;
};

Xxh3::Xxh3() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->state); }
Xxh3::~Xxh3() = default;

void Xxh3::add(std::string_view bytes) {
  XXH3_64bits_update(&state_->state, bytes.data(), bytes.size());
}

void Xxh3::add_little_endian(std::span<const Word> words) {
  if constexpr (std::endian::native == std::endian::little) {
    XXH3_64bits_update(&state_->state, words.data(), words.size_bytes());
  } else {
    std::string bytes;
    for (const Word word : words) {
      for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(word >> shift);
    }
    add(bytes);
  }
}

std::uint64_t Xxh3::value() const { return XXH3_64bits_digest(&state_->state); }

std::string file_digest(std::string_view content) {
  return fmt::format("{:016x}", XXH64(content.data(), content.size(), 0));
}

}  // namespace posewire::suite
