#include "harness/target.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {

std::optional<std::string> own_flag(const std::vector<std::string>& arguments,
                                    std::string_view name) {
  const std::string flag = fmt::format("--{}", name);
  for (const std::string& argument : arguments) {
    if (argument == flag) return "";
    if (argument.starts_with(flag + '=')) return argument.substr(flag.size() + 1);
  }
  return std::nullopt;
}

void write_seeds_if_asked(const std::vector<std::string>& arguments,
                          const std::vector<Bytes>& seeds) {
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
