// Lets the codec's comparisons lead the fuzzer to a bug at one value, such as one tick. The
// linker's --wrap sends them here before libFuzzer sees them.
#include <cstdint>
#include <cstring>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);
extern "C" int posewire_profiles_values;  // -use_value_profile, which needs them all

namespace {

// Loop counters and UBSan's checks of pointers would crowd the useful ones out of libFuzzer's small
// table. Changing bytes at random soon finds a small number, and no field has more than 32 bits.
bool may_guide(std::uint64_t a, std::uint64_t b) {
  const auto is_field = [](std::uint64_t value) {
    return value <= UINT32_MAX || value >= static_cast<std::uint64_t>(INT32_MIN);
  };
  return posewire_profiles_values != 0 || ((a | b) > UINT8_MAX && is_field(a) && is_field(b));
}

struct Comparison {
  std::uint32_t constant;
  std::uint32_t value;
};

// Each constant's last comparison, so that a busy loop takes only one place.
constexpr std::size_t kPlaces = 251;
Comparison latest[kPlaces];

void note(std::uint32_t constant, std::uint32_t value) {
  if (constant > UINT8_MAX) latest[constant % kPlaces] = {constant, value};
}

}  // namespace

// Writes a constant over the value that it was compared with. libFuzzer tries that too, but gets it
// right only once in tens of thousands of runs, which for a receiver can be minutes.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  const auto [constant, value] = latest[seed % kPlaces];
  for (std::size_t step = 0; constant != value && step < size; ++step) {
    const std::size_t at = (seed / kPlaces + step) % size;
    if (size - at < sizeof value || std::memcmp(data + at, &value, sizeof value) != 0) continue;
    std::memcpy(data + at, &constant, sizeof constant);
    return size;
  }
  return LLVMFuzzerMutate(data, size, most);
}

// Each ends in a jump, so libFuzzer still sees the codec as its caller.
#define POSEWIRE_WRAP(name, Operand, first_is_constant)                       \
  extern "C" void __real___sanitizer_cov_trace_##name(Operand, Operand);      \
  extern "C" void __wrap___sanitizer_cov_trace_##name(Operand a, Operand b) { \
    if (!may_guide(a, b)) return;                                             \
    if (first_is_constant) note(a, b);                                        \
    __real___sanitizer_cov_trace_##name(a, b);                                \
  }
POSEWIRE_WRAP(cmp1, std::uint8_t, false)
POSEWIRE_WRAP(cmp4, std::uint32_t, false)
POSEWIRE_WRAP(cmp8, std::uint64_t, false)
POSEWIRE_WRAP(const_cmp1, std::uint8_t, true)
POSEWIRE_WRAP(const_cmp4, std::uint32_t, true)
POSEWIRE_WRAP(const_cmp8, std::uint64_t, true)
