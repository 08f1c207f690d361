// The body of each fuzzer that links a codec behind the C interface. codec_entry.c calls it.
#include <fmt/format.h>

#include <cstdlib>

#include "harness/supervisor.hpp"
#include "subject/c_codec.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

class NotingSubject : public LocalSubject {
 public:
  using LocalSubject::LocalSubject;
  void ask_each(std::span<const Request> requests, const OnReply& on_reply) override {
    note_request(requests[0]);
    LocalSubject::ask_each(requests, on_reply);
  }
};

struct CodecFuzzer {
  Arguments arguments;
  NotingSubject subject;
  Differential differential;
  Attempt attempt = [this](FuzzInput input) {
    note_running(input);
    return differential.run(input);
  };

  CodecFuzzer(Arguments given, const char* target, const posewire_codec* codec)
      : arguments(std::move(given)),
        subject(
            [codec] { return std::make_unique<CCodec>(codec, GuardedMemory::Guard::sanitiser); }),
        differential(target, fuzzing_scope(arguments), subject, Differential::Guide::the_codec) {}
};

CodecFuzzer* fuzzer = nullptr;

// libFuzzer hands its arguments on to the copies that it starts.
void add_as_is(int& argc, char**& argv) {
  static std::string flag = "--as-is";
  static std::vector<char*> words(argv, argv + argc);
  words.insert(words.begin() + 1, flag.data());
  words.push_back(nullptr);
  argv = words.data();
  ++argc;
}

}  // namespace

extern "C" {
int posewire_profiles_values = 0;  // for comparison_filter.cpp
}

// `blind` names the parts of the codec that report no coverage. A service, such as OSS-Fuzz or
// AFL++, owns the process, and minimises and keeps findings itself.
extern "C" void posewire_start_fuzzing(int* argc, char*** argv, const posewire_codec* codec,
                                       const char* target, const char* const* built_in_flags,
                                       const char* blind, int for_service, int (*has_leaked)()) {
  Arguments arguments(*argv, *argv + *argc);
  posewire_profiles_values = is_on(arguments, "use_value_profile") ? 1 : 0;
  // They come first, so that those that are typed count instead.
  const bool has_a_layout = own_flag(arguments, "table") || own_flag(arguments, "registry");
  for (; *built_in_flags != nullptr; ++built_in_flags) {
    const Arguments flag = {*built_in_flags};
    if (!has_a_layout || !(own_flag(flag, "table") || own_flag(flag, "registry")))
      arguments.insert(arguments.begin() + 1, flag[0]);
  }
  const bool sorts = sorts_inputs(arguments);
  // A merge whose copies cannot start keeps nothing, and calls that success.
  if (starts_copies(arguments) && shell_command({arguments[0]}) != arguments[0]) {
    exit_with_error(fmt::format(
        "libFuzzer cannot start copies of {}; run it by a path that needs no quotes in a shell",
        in_quotes(arguments[0])));
  }
  if (sorts && for_service == 0 && !own_flag(arguments, "as-is")) add_as_is(*argc, *argv);
  if (sorts || for_service != 0) arguments.emplace_back("--as-is");
  try {
    fuzzer = new CodecFuzzer(arguments, target, codec);
  } catch (const InputError& error) {
    exit_with_error(error.what());
  }
  if (!fuzzer->differential.has_anything_to_run()) {
    fmt::print(stderr,
               "posewire: skipped: the codec offers nothing for the {} target at this level\n",
               target);
    std::_Exit(sorts ? 2 : 0);
  }
  if (own_flag(arguments, "write-seeds"))
    write_seeds_if_asked(arguments, fuzzer->differential.seeds());
  if (*blind != '\0') {
    fmt::print(
        stderr,
        "posewire: warning: there is no coverage instrumentation in {}, so the fuzzer cannot "
        "see inside; docs/fuzzing.md says how to add it\n",
        printable(blind));
  }
  if (for_service == 0 && !own_flag(arguments, "no-fork"))
    supervise(fuzzer->attempt, fuzzer->arguments, has_leaked);
}

extern "C" void posewire_fuzz_one(const std::uint8_t* data, std::size_t size) {
  const FuzzInput input(data, size);
  const std::optional<FuzzFinding> finding = fuzzer->attempt(input);
  if (!finding) return;
  report_finding(*finding, input, fuzzer->attempt, fuzzer->arguments);
  note_reported();
  std::abort();
}

}  // namespace posewire::suite
