// The body of each fuzzer that links a codec behind the C interface. codec_entry.c calls it.
#include <fmt/format.h>

#include <cstdlib>

#include "harness/supervisor.hpp"
#include "subject/c_codec.hpp"
#include "support/error.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kAgain = "posewire serve --plugin YOUR_CODEC.so";

class NotingSubject : public LocalSubject {
 public:
  using LocalSubject::LocalSubject;
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
    note_request(requests[0]);
    LocalSubject::ask_each(requests, on_reply);
  }
};

struct CodecFuzzer {
  std::vector<std::string> arguments;
  NotingSubject subject;
  Differential differential;
  Attempt attempt = [this](FuzzInput input) { return differential.run(input); };

  CodecFuzzer(std::vector<std::string> given, const char* target, const char* level,
              const posewire_codec* codec)
      : arguments(std::move(given)),
        subject(
            [codec] { return std::make_unique<CCodec>(codec, GuardedMemory::Guard::sanitiser); }),
        differential(target, fuzzing_level(arguments, level), subject) {}
};

CodecFuzzer* fuzzer = nullptr;

}  // namespace

extern "C" void posewire_start_fuzzing(int argc, char** argv, const posewire_codec* codec,
                                       const char* target, const char* level) {
  try {
    fuzzer = new CodecFuzzer({argv, argv + argc}, target, level, codec);
  } catch (const InputError& error) {
    exit_with_error(error.what());
  }
  if (!fuzzer->differential.has_anything_to_run()) {
    fmt::print(stderr,
               "posewire: skipped: the codec offers nothing for the {} target at this level\n",
               target);
    std::_Exit(0);
  }
  if (own_flag(fuzzer->arguments, "write-seeds"))
    write_seeds_if_asked(fuzzer->arguments, fuzzer->differential.seeds());
  if (!own_flag(fuzzer->arguments, "no-fork"))
    supervise(fuzzer->attempt, fuzzer->arguments, kAgain);
}

extern "C" void posewire_fuzz_one(const std::uint8_t* data, std::size_t size) {
  const FuzzInput input(data, size);
  note_running(input);
  const std::optional<FuzzFinding> finding = fuzzer->attempt(input);
  note_running(std::nullopt);
  if (!finding) return;
  report_finding(*finding, input, fuzzer->attempt, fuzzer->arguments, kAgain);
  std::abort();
}

}  // namespace posewire::suite
