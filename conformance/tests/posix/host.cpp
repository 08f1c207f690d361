#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "helpers.hpp"

namespace posewire::suite {

::testing::Matcher<std::string> ContainsRegex(const std::string& posix_pattern) {
  return ::testing::ContainsRegex(posix_pattern);
}

Ran run_shell(const std::string& command, const std::string& input) {
  const Scratch scratch;
  const std::string script = "(" + command + ") <" + scratch.write("in", input) + " >" +
                             scratch.path("out") + " 2>" + scratch.path("errors");
  const int status = std::system(("bash " + scratch.write("script", script)).c_str());
  return {WEXITSTATUS(status), read_file(scratch.path("out")), read_file(scratch.path("errors"))};
}

bool is_running(int process_id) { return kill(process_id, 0) == 0; }

void set_variable(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace posewire::suite
