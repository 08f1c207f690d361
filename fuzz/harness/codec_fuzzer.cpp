// The body of each fuzzer that links a codec behind the C interface. codec_entry.c calls it.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "harness/flags.hpp"
#include "harness/minimise.hpp"
#include "harness/saved_finding.hpp"
#include "harness/supervisor.hpp"
#include "platform/programs.hpp"
#include "subject/c_codec.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

struct CodecFuzzer {
  Arguments arguments;
  LocalSubject subject;
  Differential differential;
  bool is_supervised = false;

  CodecFuzzer(Arguments given, const char* target, const posewire_codec* codec)
      : arguments(std::move(given)),
        subject(
            [codec] { return std::make_unique<CCodec>(codec, GuardedMemory::Guard::sanitiser); }),
        differential(target, Flags(arguments).expected, subject, Differential::Guide::the_codec) {}
};

CodecFuzzer* fuzzer = nullptr;

// A service runs the program on another machine, so there a file may lie beside it.
std::string with_file_found(const std::string& flag) {
  const std::string name = flag.substr(0, flag.find('=') + 1);
  const std::filesystem::path file = flag.substr(name.size());
  const auto beside = std::filesystem::path(own_executable()).replace_filename(file.filename());
  std::error_code error;
  const bool moved = file.is_absolute() && !exists(file, error) && exists(beside, error);
  return moved ? name + beside.string() : flag;
}

}  // namespace

extern "C" {
int posewire_profiles_values = 0;  // for comparisons.cpp
}

// `blind` names the parts of the codec that report no coverage. A service, such as OSS-Fuzz or
// AFL++, owns the process, and minimises and keeps findings itself.
extern "C" void posewire_start_fuzzing(int* argc, char*** argv, const posewire_codec* codec,
                                       const char* target, const char* const* built_in_flags,
                                       const char* blind, int for_service, int (*has_leaked)()) {
  Arguments arguments = Flags({*argv, *argv + *argc}).arguments;
  const bool sorts = sorts_inputs(arguments);
  if ((sorts || for_service != 0) && !own_flag(arguments, "as-is"))
    arguments.insert(arguments.begin() + 1, "--as-is");
  if (for_service == 0) give_to_libfuzzer(arguments, *argc, *argv);
  posewire_profiles_values = is_on(arguments, "use_value_profile") ? 1 : 0;
  // They come first, so that those that are typed count instead.
  const bool has_a_layout = own_flag(arguments, "table") || own_flag(arguments, "registry");
  for (; *built_in_flags != nullptr; ++built_in_flags) {
    const Arguments flag = {with_file_found(*built_in_flags)};
    if (!has_a_layout || !(own_flag(flag, "table") || own_flag(flag, "registry")))
      arguments.insert(arguments.begin() + 1, flag[0]);
  }
  // A merge whose copies cannot start keeps nothing, and calls that success.
  if (starts_copies(arguments) && shell_command({arguments[0]}) != arguments[0]) {
    exit_with_error(fmt::format(
        "libFuzzer cannot start copies of {}; run it by a path that needs no quotes in a shell",
        in_quotes(arguments[0])));
  }
  try {
    fuzzer = new CodecFuzzer(arguments, target, codec);
    fuzzer->is_supervised = for_service == 0 && !own_flag(arguments, "no-fork");
    if (for_service == 0) open_journal();
    // Even a target that is skipped must run these.
    run_saved_findings(
        fuzzer->differential,
        fuzzer->is_supervised ? in_a_copy(has_leaked, true) : by_restarting(fuzzer->subject),
        arguments);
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
  if (fuzzer->is_supervised) supervise(fuzzer->differential, arguments, has_leaked);
}

extern "C" void posewire_fuzz_one(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  note_input(input);
  const std::optional<FuzzFinding> finding = fuzzer->differential.run(input);
  if (!finding) return;
  if (fuzzer->is_supervised) {
    hand_over(finding);
  } else {
    report_finding(*finding, fuzzer->differential, by_restarting(fuzzer->subject),
                   fuzzer->arguments);
  }
  std::abort();
}

}  // namespace posewire::suite
