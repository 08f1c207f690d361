#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "protocol/reference_codec.hpp"
#include "run/check.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// GoogleTest's own has no groups or classes on Windows. There, `.*` over a long text overflows the
// stack.
::testing::Matcher<std::string> ContainsRegex(const std::string& posix_pattern);

std::string source_path(const std::string& relative);
inline std::string wave_path() { return source_path("conformance/tools/motion/wave.bvh"); }
// Such as that of "example_codec".
std::string plugin_path(const std::string& name);
std::string read_file(const std::string& path);
std::string replaced(std::string text, const std::string& old_text, const std::string& new_text);

// A folder that goes when the test ends.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name = ".") const { return (folder_ / name).string(); }
  std::string write(const std::string& name, const std::string& content) const;
  std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

struct Ran {
  int status = -1;
  std::string out;
  std::string errors;
};
// In bash. windows/host.cpp lists the tests that are skipped there for needing it.
Ran run_shell(const std::string& command, const std::string& input = "");
// With no shell. Only the last 64 KiB of its errors are kept.
Ran run_program(const std::vector<std::string>& command, std::string input = "");
Ran run_posewire(std::vector<std::string> arguments, const std::string& input = "");
// The program's arguments for checking a mutant, after `options`.
std::vector<std::string> check_of_mutant(const std::string& mutant,
                                         std::vector<std::string> options);

bool is_running(int process_id);
// For the programs that this one starts.
void set_variable(const std::string& name, const std::string& value);

// The reference, with each reply put through `change`.
using Tampering = std::function<Reply(const Request&, Reply)>;
LocalSubject::Factory tampered(const Tampering& change);

// Checks a codec in this process.
Results check_codec(const LocalSubject::Factory& make_codec, CheckOptions options = {});
Results check_mutant(const std::string& name, CheckOptions options = {});
Results with_known(const std::string& list, const std::string& mutant = "zero-id-kept",
                   const std::string& only = "identity");
CheckOptions scoped(Level level, const std::vector<std::string>& only = {});
std::vector<std::string> failed_rules(const Results& results);

// The message of the InputError that `call` throws; empty if it throws none.
std::string error_of(const std::function<void()>& call);

}  // namespace posewire::suite
