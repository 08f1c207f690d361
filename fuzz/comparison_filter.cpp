// libFuzzer notes the operands of every comparison, to try them in its inputs. Nearly all are loop
// counters and UBSan's checks of pointers, which crowd the useful ones out of its table: without
// this the planted bug at one tick is not found. The linker's --wrap sends the comparisons here
// first.
#include <cstdint>

extern "C" int posewire_profiles_values;  // -use_value_profile, which needs them all

namespace {

// Changing bytes at random soon finds a small number, and no field has more than 32 bits.
bool may_guide(std::uint64_t a, std::uint64_t b) {
  const auto is_field = [](std::uint64_t value) {
    return value <= UINT32_MAX || value >= static_cast<std::uint64_t>(INT32_MIN);
  };
  return posewire_profiles_values != 0 || ((a | b) > UINT8_MAX && is_field(a) && is_field(b));
}

}  // namespace

// Each ends in a jump, so libFuzzer still sees the codec as its caller.
#define POSEWIRE_FILTER(name, Operand)                                        \
  extern "C" void __real___sanitizer_cov_trace_##name(Operand, Operand);      \
  extern "C" void __wrap___sanitizer_cov_trace_##name(Operand a, Operand b) { \
    if (may_guide(a, b)) __real___sanitizer_cov_trace_##name(a, b);           \
  }
POSEWIRE_FILTER(cmp1, std::uint8_t)
POSEWIRE_FILTER(cmp4, std::uint32_t)
POSEWIRE_FILTER(cmp8, std::uint64_t)
POSEWIRE_FILTER(const_cmp1, std::uint8_t)
POSEWIRE_FILTER(const_cmp4, std::uint32_t)
POSEWIRE_FILTER(const_cmp8, std::uint64_t)
