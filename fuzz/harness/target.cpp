#include "harness/target.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {
namespace {

std::optional<std::string> value_of(const Arguments& arguments, const std::string& flag) {
  std::optional<std::string> value;
  for (const std::string& argument : arguments) {
    if (argument == "--") break;
    if (argument == flag) value = "";
    if (argument.starts_with(flag + '=')) value = argument.substr(flag.size() + 1);
  }
  return value;
}

}  // namespace

std::optional<std::string> own_flag(const Arguments& arguments, std::string_view name) {
  return value_of(arguments, fmt::format("--{}", name));
}

std::optional<std::string> libfuzzer_flag(const Arguments& arguments, std::string_view name) {
  return value_of(arguments, fmt::format("-{}", name));
}

bool is_on(const Arguments& arguments, std::string_view name) {
  return libfuzzer_flag(arguments, name).value_or("0") != "0";
}

bool sorts_inputs(const Arguments& arguments) {
  return is_on(arguments, "merge") || is_on(arguments, "set_cover_merge") ||
         is_on(arguments, "minimize_crash") || is_on(arguments, "cleanse_crash");
}

bool starts_copies(const Arguments& arguments) {
  return sorts_inputs(arguments) || is_on(arguments, "jobs") || is_on(arguments, "fork");
}

void write_seeds_if_asked(const Arguments& arguments, const std::vector<Bytes>& seeds) {
  const std::optional<std::string> folder = own_flag(arguments, "write-seeds");
  if (!folder) return;
  try {
    create_folder(*folder);
    for (const Bytes& seed : seeds) {
      const std::string content(seed.begin(), seed.end());
      write_file(fmt::format("{}/seed-{}", *folder, file_digest(content)), content);
    }
  } catch (const InputError& error) {
    exit_with_error(error.what());
  }
  std::_Exit(0);
}

void exit_with_error(std::string_view message) {
  fmt::print(stderr, "posewire: {}\n", message);
  std::_Exit(2);
}

}  // namespace posewire::suite
