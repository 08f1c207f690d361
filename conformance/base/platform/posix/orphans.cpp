#include "platform/orphans.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <string>

#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace posewire::suite {
namespace {

std::mutex mutex;
int running = 0;
// Children that are not ours to end, such as the `tee` in `posewire ... > >(tee log)`.
std::set<pid_t> inherited;

std::set<pid_t> children() {
  std::set<pid_t> found;
  siginfo_t info{};
  if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return found;  // none at all
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    std::string stat;
    if (!std::getline(std::ifstream(entry.path() / "stat"), stat, '\0')) continue;
    // "pid (name) state parent ...", and the name may hold anything
    pid_t pid = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(stat) >> pid;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (parent == getpid()) found.insert(pid);
  }
  return found;
}

}  // namespace

void watch_for_orphans() {
  const std::lock_guard lock(mutex);
  if (running++ > 0) return;
  inherited = children();
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

void end_orphans_if_last() {
  const std::lock_guard lock(mutex);
  if (--running > 0) return;
  for (bool again = true; again;) {  // ending one can orphan more
    again = false;
    for (const pid_t child : children()) {
      if (inherited.contains(child) || kill(child, SIGKILL) != 0) continue;
      waitpid(child, nullptr, 0);
      again = true;
    }
  }
}

}  // namespace posewire::suite
