#include <posewire/rotation.hpp>

#include <bit>

int main() {
  const auto nan = std::bit_cast<float>(0x7FC00000U);
  const bool exact =
      posewire::pack({2, 4, 8, 16}) == 0xCE69C93B && posewire::pack({nan, 0, 0, 1}) == 0;
  return exact ? 0 : 1;
}
