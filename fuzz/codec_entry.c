/* libFuzzer's entry points for one target. posewire_add_fuzzers() compiles this once for each. */
#include <stddef.h>
#include <stdint.h>

/* Named here, and not in the harness, so that the linker takes it from a static library too. */
const struct posewire_codec* posewire_codec_entry(void);

void posewire_start_fuzzing(int argc, char** argv, const struct posewire_codec* codec,
                            const char* target, const char* level);
void posewire_fuzz_one(const uint8_t* data, size_t size);

int LLVMFuzzerInitialize(int* argc, char*** argv) { /* NOLINT(readability-non-const-parameter) */
  posewire_start_fuzzing(*argc, *argv, posewire_codec_entry(), POSEWIRE_FUZZ_TARGET,
                         POSEWIRE_FUZZ_LEVEL);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  posewire_fuzz_one(data, size);
  return 0;
}
