/* libFuzzer's entry points for one target. posewire_add_fuzzers() compiles this once for each. */
#include <stddef.h>
#include <stdint.h>

void posewire_start_fuzzing(int argc, char** argv, const char* target, const char* level);
void posewire_fuzz_one(const uint8_t* data, size_t size);

int LLVMFuzzerInitialize(int* argc, char*** argv) { /* NOLINT(readability-non-const-parameter) */
  posewire_start_fuzzing(*argc, *argv, POSEWIRE_FUZZ_TARGET, POSEWIRE_FUZZ_LEVEL);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  posewire_fuzz_one(data, size);
  return 0;
}
