// posewire-fuzz: fuzzes a codec in any language through its adapter. The judge runs the reference
// on every request, and that is the coverage that guides libFuzzer.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "adapter/adapter.hpp"
#include "harness/flags.hpp"
#include "harness/minimise.hpp"
#include "harness/saved_finding.hpp"
#include "platform/fork.hpp"
#include "platform/programs.hpp"
#include "support/escape.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*run)(const std::uint8_t*, std::size_t));

namespace posewire::suite {
namespace {

constexpr std::string_view kUsage =
    R"(usage: posewire-fuzz [OPTIONS] [libFuzzer flags] [CORPUS_DIR... | FINDING...] -- COMMAND...

{}  --as-is                 Explain a finding, but neither minimise nor save it

Examples:
  posewire-fuzz -max_total_time=60 -- python3 adapter.py
  posewire-fuzz --target=snapshot --level=wire corpus --plugin=./libcodec.so
  posewire-fuzz finding-REC-5-1a2b3c4d.jsonl -- ./adapter
  posewire-fuzz -merge=1 smaller corpus -- ./adapter

It exits with 0 if it found nothing, with 2 if it could not run, and with 77 on a finding.
)";

constexpr std::string_view kRestIsOurs = "-ignore_remaining_args=1";

struct AdapterFlags : Flags {
  std::optional<std::string> plugin, target, timeout, seeds;

  explicit AdapterFlags(Arguments given) : Flags(std::move(given)) {
    text("--plugin", "LIBRARY", plugin, "A codec behind the C interface, in place of -- COMMAND");
    text("--target", "NAME", target,
         "record, delta, snapshot, rotation, identity, selection, sender, lanes,\n"
         "                          transform, mixed or all (the default)");
    text("--timeout", "SECONDS", timeout, "How long to wait for a reply (10)");
    text("--write-seeds", "DIR", seeds, "Write seeds for what the codec offers, and stop");
  }
  std::string usage() const { return fmt::format(kUsage, help); }
};

Arguments arguments;
std::unique_ptr<Adapter> adapter;
std::unique_ptr<Differential> differential;

int run_one(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  note_input(input);
  const std::optional<FuzzFinding> finding = differential->run(input);
  if (!finding) return 0;
  report_finding(*finding, *differential, by_restarting(*adapter), arguments);
  adapter.reset();
  std::abort();
}

Arguments::iterator dashes() { return std::find(arguments.begin(), arguments.end(), "--"); }

void start(const AdapterFlags& flags) {
  for (const std::string& flag : Arguments(arguments.begin() + 1, dashes())) {
    const std::string name = flag.substr(0, flag.find('='));
    const bool known = std::count(flags.names.begin(), flags.names.end(), name) > 0;
    if (known && name == flag) throw InputError(flag + " needs a value");
    if (flag.starts_with("--") && flag != "--as-is" && !known)
      throw InputError(fmt::format("{} is no option\n{}", in_quotes(flag), flags.usage()));
  }
  Arguments command(dashes() + (dashes() == arguments.end() ? 0 : 1), arguments.end());
  if (command.empty() != flags.plugin.has_value())
    throw InputError("give either `-- COMMAND` or --plugin LIBRARY\n" + flags.usage());
  if (flags.plugin) {
    command = {std::filesystem::path(own_executable()).replace_filename("posewire").string(),
               "serve", "--plugin=" + *flags.plugin};
  }
  const double timeout = parse_real(flags.timeout.value_or("10")).value_or(0);
  if (timeout <= 0) throw InputError("--timeout takes a number of seconds above 0");
  adapter = std::make_unique<Adapter>(
      AdapterOptions{.command = command, .timeout = Seconds(timeout), .gives_up = false});
  differential = std::make_unique<Differential>(flags.target.value_or("all"), flags.expected,
                                                *adapter, Differential::Guide::the_reference);
  open_journal();
  run_saved_findings(*differential, by_restarting(*adapter), arguments);
  if (!differential->has_anything_to_run())
    throw InputError("the adapter offers nothing for this target at this level");
  if (flags.seeds) {
    adapter->restart();
    write_seeds_if_asked(arguments, differential->seeds());
  }
}

// For any /bin/sh, which may not know the $'...' of shell_command().
std::string quoted_for_sh(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

// For -jobs, -fork, -merge and -minimize_crash, libFuzzer joins these into a shell command that
// starts this program again. It reads none after kRestIsOurs, and keeps them last.
Arguments for_libfuzzer() {
  const bool plain = !starts_copies(arguments);
  // Short inputs make only short requests, and the adapter is too slow to wait for them to grow.
  Arguments words = {plain ? arguments[0] : quoted_for_sh(arguments[0]), "-len_control=0"};
  Arguments ours;
  for (auto word = arguments.begin() + 1; word != arguments.end(); ++word) {
    if (word >= dashes() || word->starts_with("--")) {
      ours.push_back(quoted_for_sh(*word));
    } else if (*word != kRestIsOurs) {
      words.push_back(*word);
    }
  }
  words.emplace_back(kRestIsOurs);
  words.insert(words.end(), ours.begin(), ours.end());
  return words;
}

int fuzz(const AdapterFlags& flags) {
  arguments = flags.arguments;
  if (own_flag(arguments, "help")) {
    std::fputs(flags.usage().c_str(), stdout);
    return 0;
  }
  if (sorts_inputs(arguments) && !own_flag(arguments, "as-is"))
    arguments.insert(arguments.begin() + 1, "--as-is");
  // libFuzzer ends abruptly, and would leave the adapter and its own copies running.
  if (const std::optional<Ending> ending = continue_under_watch())
    return ending->interrupted ? ending->status : exit_status(ending->status, false, arguments);
  try {
    start(flags);
  } catch (const InputError& error) {
    adapter.reset();
    exit_with_error(error.what());
  }
  int count = 0;
  char** first = nullptr;
  give_to_libfuzzer(for_libfuzzer(), count, first);
  return LLVMFuzzerRunDriver(&count, &first, run_one);
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) {
  return posewire::suite::fuzz(posewire::suite::AdapterFlags({argv, argv + argc}));
}
