#include "platform/fork.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <new>
#include <system_error>

#include "platform/orphans.hpp"

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace posewire::suite {
namespace {

constexpr std::array kInterrupts = {SIGINT, SIGTERM, SIGHUP};
std::atomic<pid_t> watched = 0;
std::atomic<bool> passed_on = false;

// 0 in the copy.
pid_t make_copy() {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
#ifdef __linux__
  if (child == 0) prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  return child;
}

Ending ending_of(pid_t child) {
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          static_cast<std::size_t>(usage.ru_maxrss) * 1024};
}

std::optional<Ending> continue_in_a_copy() {
  const pid_t child = make_copy();
  return child == 0 ? std::nullopt : std::optional(ending_of(child));
}

// Always as SIGTERM: libFuzzer waits for its own children in system(), which ignores SIGINT.
void pass_on(int /*signal*/) {
  passed_on = true;
  kill(watched, SIGTERM);
}

}  // namespace

void* map_shared(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

std::optional<Ending> continue_under_watch() {
  watched = make_copy();
  if (watched == 0) return std::nullopt;
  watch_for_orphans();
  std::array<void (*)(int), kInterrupts.size()> before{};
  for (std::size_t i = 0; i < kInterrupts.size(); ++i) {
    before[i] = std::signal(kInterrupts[i], pass_on);
    if (kInterrupts[i] == SIGHUP && before[i] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
  }
  Ending ending = ending_of(watched);
  end_orphans_if_last();
  for (std::size_t i = 0; i < kInterrupts.size(); ++i) std::signal(kInterrupts[i], before[i]);
  ending.interrupted = passed_on;
  return ending;
}

Ending try_in_a_copy(unsigned seconds, const std::function<void()>& work) {
  if (const std::optional<Ending> ending = continue_in_a_copy()) return *ending;
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  alarm(seconds);
  work();
  _exit(0);
}

Ending run_silently(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  if (const std::optional<Ending> ending = continue_in_a_copy()) return *ending;
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
  _exit(execv(arguments[0], arguments.data()));
}

}  // namespace posewire::suite
