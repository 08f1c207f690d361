/* libFuzzer's entry points for one target. posewire_add_fuzzers() compiles this once for each. */
#include <stddef.h>
#include <stdint.h>

#include POSEWIRE_FUZZ_CODEC_FACTS

/* Named here, and not in the harness, so that the linker takes it from a static library too. */
const struct posewire_codec* posewire_codec_entry(void);

void posewire_start_fuzzing(int* argc, char*** argv, const struct posewire_codec* codec,
                            const char* target, const char* const* built_in_flags,
                            const char* blind, int for_service, int (*has_leaked)(void));
void posewire_fuzz_one(const uint8_t* data, size_t size);

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming) */
#ifdef __ELF__
/* Null without LeakSanitizer. */
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
#define HAS_LEAKED __lsan_do_recoverable_leak_check
#else
#define HAS_LEAKED NULL
#endif
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static const char* const kFlags[] = {POSEWIRE_FUZZ_FLAGS, NULL};
  posewire_start_fuzzing(argc, argv, posewire_codec_entry(), POSEWIRE_FUZZ_TARGET, kFlags,
                         POSEWIRE_FUZZ_BLIND, POSEWIRE_FUZZ_FOR_SERVICE, HAS_LEAKED);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  posewire_fuzz_one(data, size);
  return 0;
}
