#include "harness/target.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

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

int number_in(const Arguments& arguments, std::string_view name, int otherwise) {
  const std::string typed = libfuzzer_flag(arguments, name).value_or("");
  return static_cast<int>(parse_integer(typed).value_or(otherwise));
}

// libFuzzer keeps no job's status, only its log.
bool a_job_found_something(const Arguments& arguments) {
  for (int job = 0; job < number_in(arguments, "jobs", 0); ++job) {
    std::ifstream log(fmt::format("fuzz-{}.log", job));
    for (std::string line; std::getline(log, line);) {
      if (line.starts_with("SUMMARY: ") || line.starts_with("FAIL ")) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> own_flag(const Arguments& arguments, std::string_view name) {
  return value_of(arguments, fmt::format("--{}", name));
}

Arguments paths_in(const Arguments& arguments) {
  Arguments paths;
  for (std::size_t i = 1; i < arguments.size() && arguments[i] != "--"; ++i) {
    if (!arguments[i].starts_with('-')) paths.push_back(arguments[i]);
  }
  return paths;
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

void give_to_libfuzzer(const Arguments& arguments, int& argc, char**& argv) {
  static Arguments kept = arguments;
  static std::vector<char*> words(kept.size() + 1);
  for (std::size_t i = 0; i < kept.size(); ++i) words[i] = kept[i].data();
  argv = words.data();
  argc = static_cast<int>(kept.size());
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

int status_of_a_finding(const Arguments& arguments) {
  return number_in(arguments, "error_exitcode", 77);
}

int exit_status(int status, bool was_fuzzing, const Arguments& arguments) {
  const int found = status_of_a_finding(arguments);
  if (was_fuzzing && (status == 1 || status == 128 + SIGABRT)) return found;
  if (status != 1 || found == 1) return status;
  return a_job_found_something(arguments) ? found : 2;
}

void exit_with_error(std::string_view message) {
  fmt::print(stderr, "posewire: {}\n", message);
  std::_Exit(2);
}

}  // namespace posewire::suite
