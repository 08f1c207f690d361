// posewire-fuzz: fuzzes a codec in any language through its adapter. The judge runs the reference
// on every request, and that is the coverage that guides libFuzzer.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "adapter/adapter.hpp"
#include "harness/minimise.hpp"
#include "platform/fork.hpp"
#include "support/escape.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*run)(const std::uint8_t*, std::size_t));

namespace posewire::suite {
namespace {

constexpr std::string_view kUsage =
    R"(usage: posewire-fuzz [OPTIONS] [libFuzzer flags] [CORPUS_DIR...] -- COMMAND...

  --level=LEVEL       behaviour, wire or exact (the default)
  --role=ROLE         decoder, encoder or both (the default)
  --table=TABLE, --registry=FILE
                      the one layout that the codec is built for
  --target=NAME       record, delta, snapshot, rotation, identity, selection, sender, lanes,
                      transform, mixed or all (the default)
  --timeout=SECONDS   how long to wait for a reply (10)
  --write-seeds=DIR   write a seed corpus from the golden vectors, and stop
  --as-is             explain a finding, but neither minimise nor save it

Examples:
  posewire-fuzz -max_total_time=60 -- python3 adapter.py
  posewire-fuzz --target=snapshot --level=wire corpus -- ./adapter
  posewire-fuzz -merge=1 smaller corpus -- ./adapter

It exits with 0 if it found nothing, with 2 if it could not run, and with 77 on a finding.
)";

constexpr std::string_view kRestIsOurs = "-ignore_remaining_args=1";

Arguments arguments;
std::unique_ptr<Adapter> adapter;
std::unique_ptr<Differential> differential;

int run_one(const std::uint8_t* data, std::size_t size) {
  const Attempt attempt = [](FuzzInput input) { return differential->run(input); };
  const std::optional<FuzzFinding> finding = attempt({data, size});
  if (!finding) return 0;
  report_finding(*finding, {data, size}, attempt, arguments);
  adapter.reset();
  std::abort();
}

Arguments::iterator dashes() { return std::find(arguments.begin(), arguments.end(), "--"); }

void start() {
  const Arguments flags(arguments.begin() + 1, dashes());
  const Arguments command(dashes() + (dashes() == arguments.end() ? 0 : 1), arguments.end());
  for (const std::string& flag : flags) {
    const std::string name = flag.substr(0, flag.find('='));
    constexpr std::array kKnown = {"--level",  "--role",    "--table",      "--registry",
                                   "--target", "--timeout", "--write-seeds"};
    const bool known = std::count(kKnown.begin(), kKnown.end(), name) > 0;
    if (flag.starts_with("--") && flag != "--as-is" && (!known || name == flag))
      throw InputError(fmt::format("{} is no option\n{}", in_quotes(flag), kUsage));
  }
  if (command.empty()) throw InputError(fmt::format("no adapter is given\n{}", kUsage));
  const double timeout = parse_real(own_flag(flags, "timeout").value_or("10")).value_or(0);
  if (timeout <= 0) throw InputError("--timeout takes a number of seconds above 0");
  const Scope scope = fuzzing_scope(flags);
  adapter = std::make_unique<Adapter>(
      AdapterOptions{.command = command, .timeout = Seconds(timeout), .gives_up = false});
  differential = std::make_unique<Differential>(own_flag(flags, "target").value_or("all"), scope,
                                                *adapter, Differential::Guide::the_reference);
  if (!differential->has_anything_to_run())
    throw InputError("the adapter offers nothing for this target at this level");
  if (own_flag(flags, "write-seeds")) {
    adapter->restart();
    write_seeds_if_asked(flags, differential->seeds());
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

int fuzz() {
  if (own_flag(arguments, "help")) {
    std::fputs(kUsage.data(), stdout);
    return 0;
  }
  if (sorts_inputs(arguments) && !own_flag(arguments, "as-is"))
    arguments.insert(arguments.begin() + 1, "--as-is");
  // libFuzzer ends abruptly, and would leave the adapter and its own copies running.
  if (const std::optional<Ending> ending = continue_under_watch()) return ending->status;
  try {
    start();
  } catch (const InputError& error) {
    adapter.reset();
    exit_with_error(error.what());
  }
  Arguments words = for_libfuzzer();
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  auto count = static_cast<int>(words.size());
  char** first = pointers.data();
  return LLVMFuzzerRunDriver(&count, &first, run_one);
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) {
  posewire::suite::arguments.assign(argv, argv + argc);
  return posewire::suite::fuzz();
}
