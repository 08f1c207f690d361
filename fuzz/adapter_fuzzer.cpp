// posewire-fuzz: fuzzes a codec in any language through its adapter. The judge runs the reference
// on every request, and that is the coverage that guides libFuzzer.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "harness/minimise.hpp"
#include "subject/adapter.hpp"
#include "support/escape.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*run)(const std::uint8_t*, std::size_t));

namespace posewire::suite {
namespace {

constexpr std::string_view kUsage =
    R"(usage: posewire-fuzz [OPTIONS] [libFuzzer flags] [CORPUS_DIR...] -- COMMAND...

  --level=LEVEL       behaviour, wire or exact (the default)
  --target=NAME       record, delta, snapshot, rotation, identity, selection, sender or all (the default)
  --timeout=SECONDS   how long to wait for a reply (10)
  --write-seeds=DIR   write a seed corpus from the golden vectors, and stop

Examples:
  posewire-fuzz -max_total_time=60 -- python3 adapter.py
  posewire-fuzz --target=snapshot --level=wire corpus -- ./adapter

It exits with 0 if it found nothing, with 2 if it could not run, and with 77 on a finding.
)";

std::vector<std::string> flags;
std::vector<std::string> command;
std::unique_ptr<Adapter> adapter;
std::unique_ptr<Differential> differential;

int run_one(const std::uint8_t* data, std::size_t size) {
  const Attempt attempt = [](FuzzInput input) { return differential->run(input); };
  const std::optional<FuzzFinding> finding = attempt({data, size});
  if (!finding) return 0;
  report_finding(*finding, {data, size}, attempt, flags, shell_command(command));
  adapter.reset();
  std::abort();
}

void start() {
  for (const std::string& flag : flags) {
    const std::string name = flag.substr(0, flag.find('='));
    const bool known =
        name == "--level" || name == "--target" || name == "--timeout" || name == "--write-seeds";
    if (flag.starts_with("--") && (!known || name == flag))
      throw InputError(fmt::format("{} is no option\n{}", in_quotes(flag), kUsage));
  }
  if (command.empty()) throw InputError(fmt::format("no adapter is given\n{}", kUsage));
  const double timeout = parse_real(own_flag(flags, "timeout").value_or("10")).value_or(0);
  if (timeout <= 0) throw InputError("--timeout takes a number of seconds above 0");
  const Level level = fuzzing_level(flags, "exact");
  adapter = std::make_unique<Adapter>(
      AdapterOptions{.command = command, .timeout = Seconds(timeout), .gives_up = false});
  differential =
      std::make_unique<Differential>(own_flag(flags, "target").value_or("all"), level, *adapter);
  if (!differential->has_anything_to_run())
    throw InputError("the adapter offers nothing for this target at this level");
  if (own_flag(flags, "write-seeds")) {
    adapter->restart();
    write_seeds_if_asked(flags, differential->seeds());
  }
}

}  // namespace
}  // namespace posewire::suite

int main(int argc, char** argv) {
  namespace suite = posewire::suite;
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  suite::flags.assign(argv + 1, dashes);
  suite::command.assign(std::min(dashes + 1, argv + argc), argv + argc);
  if (suite::own_flag(suite::flags, "help")) {
    std::fputs(suite::kUsage.data(), stdout);
    return 0;
  }
  try {
    suite::start();
  } catch (const suite::InputError& error) {
    suite::adapter.reset();
    suite::exit_with_error(error.what());
  }
  // Short inputs make only short requests, and the adapter is too slow to wait for them to grow.
  std::string from_the_start = "-len_control=0";
  std::string length = "-max_len=512";
  std::vector<char*> for_libfuzzer = {argv[0], from_the_start.data(), length.data()};
  std::copy_if(argv + 1, dashes, std::back_inserter(for_libfuzzer),
               [](std::string_view flag) { return !flag.starts_with("--"); });
  auto count = static_cast<int>(for_libfuzzer.size());
  for_libfuzzer.push_back(nullptr);
  char** arguments = for_libfuzzer.data();
  return LLVMFuzzerRunDriver(&count, &arguments, suite::run_one);
}
