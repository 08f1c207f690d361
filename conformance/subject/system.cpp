#include "subject/system.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>

#include "protocol/server.hpp"
#include "subject/subject.hpp"

namespace posewire::suite {
namespace {

std::atomic<bool> interrupted = false;

bool is_capable_terminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::strcmp(terminal, "dumb") != 0);
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw InputError(std::string("cannot write a reply: ") + std::strerror(errno));
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(signal, &action, &before);
    if (signal == SIGHUP && before.sa_handler == SIG_IGN)
      sigaction(signal, &before, nullptr);  // nohup
  }
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

bool output_takes_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_capable_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

bool errors_go_to_terminal() { return is_capable_terminal(STDERR_FILENO); }
bool input_is_terminal() { return isatty(STDIN_FILENO) != 0; }

std::string own_executable() {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", error);
  return error ? "posewire" : path.string();
}

int processor_count() {
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

int reserve_standard_output() {
  const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

void serve_standard_input(Codec& codec, int output) {
  Server server(codec);
  std::string input(std::size_t{1} << 15, '\0');
  std::string replies;
  for (bool more = true; more;) {
    const ssize_t size = read(STDIN_FILENO, input.data(), input.size());
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) throw InputError(std::string("cannot read a request: ") + std::strerror(errno));
    more = size > 0;
    replies.clear();
    // The last request may lack its line feed.
    server.feed(more ? std::string_view(input).substr(0, static_cast<std::size_t>(size)) : "\n",
                replies);
    write_all(output, replies);
  }
}

}  // namespace posewire::suite
