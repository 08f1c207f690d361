// One program serves all the parsers' targets, by the name that it is started under.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "harness/target.hpp"
#include "parser_target.hpp"
#include "protocol/to_json.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

struct Registered {
  void (*run)(std::string_view) = nullptr;
  std::string (*seed_from)(const VectorCase&) = nullptr;
};

std::map<std::string, Registered>& registered() {
  static std::map<std::string, Registered> by_program_name;
  return by_program_name;
}

Registered chosen;

}  // namespace

ParserTarget::ParserTarget(const char* name, void (*run)(std::string_view),
                           std::string (*seed_from)(const VectorCase&)) {
  registered()[fmt::format("fuzz_{}", name)] = {run, seed_from};
}

void require(bool holds, const char* what) {
  if (holds) return;
  fmt::print(stderr, "it does not hold that {}\n", what);
  std::abort();
}

void require_plain(std::string_view text) {
  for (const std::string_view line : split(text, "\n"))
    require(printable(line) == line, "all output is plain text");
}

const std::vector<const VectorCase*>& samples() {
  static const auto kept = [] {
    std::vector<const VectorCase*> cases;
    std::map<std::pair<Op, Rule>, int> seen;
    for (const VectorCase& each : golden_vectors().cases()) {
      int& taken = seen[{each.request.op(), each.rules[0]}];
      if (taken == 2 || recording_line(each.request, each.reply).size() > 3000) continue;
      ++taken;
      cases.push_back(&each);
    }
    return cases;
  }();
  return kept;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::vector<std::string> arguments(*argv, *argv + *argc);
  chosen = registered()[std::filesystem::path(arguments[0]).filename().string()];
  if (chosen.run == nullptr)
    exit_with_error("start this program through one of its links, such as fuzz_clip");
  if (!own_flag(arguments, "write-seeds")) return 0;
  std::vector<Bytes> seeds;
  for (const VectorCase* each : samples()) {
    const std::string seed = chosen.seed_from == nullptr ? "" : chosen.seed_from(*each);
    seeds.emplace_back(seed.begin(), seed.end());
  }
  write_seeds_if_asked(arguments, seeds);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen.run({reinterpret_cast<const char*>(data), size});
  } catch (const InputError& error) {
    require_plain(error.what());
  }
  return 0;
}

}  // namespace posewire::suite
