#include "platform/fork.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <new>
#include <system_error>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace posewire::suite {

void* map_shared(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

std::optional<Ending> continue_in_a_copy() {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  if (child == 0) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    return std::nullopt;
  }
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  return Ending{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                static_cast<std::size_t>(usage.ru_maxrss) * 1024};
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
