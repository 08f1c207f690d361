#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>
#include <system_error>

#include "platform/orphans.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace posewire::suite {
namespace {

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

bool open_pipe(std::array<int, 2>& ends) {
  if (pipe(ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
}

// The child leads a process group of its own, so that one signal reaches all that it starts.
int spawn(const std::vector<std::string>& command, const std::array<int, 3>& streams, pid_t& pid) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

struct Process::Child {
  void write_some(std::string& bytes) {
    if (bytes.empty() || input < 0) return;
    const ssize_t written = write(input, bytes.data(), bytes.size());
    if (written > 0) bytes.erase(0, static_cast<std::size_t>(written));
    if (written < 0 && errno == EPIPE) close_descriptor(input);
  }

  std::string_view read_some(int& descriptor) {
    if (descriptor < 0) return {};
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    if (size > 0) return {buffer.data(), static_cast<std::size_t>(size)};
    if (size == 0 || (errno != EAGAIN && errno != EINTR)) close_descriptor(descriptor);
    return {};
  }

  void close_pipes() {
    for (int* ours : {&input, &output, &errors}) close_descriptor(*ours);
  }

  pid_t pid = -1;
  int input = -1;
  int output = -1;
  int errors = -1;
  std::string buffer = std::string(std::size_t{1} << 16, '\0');
};

Process::Process(const std::vector<std::string>& command) : child_(std::make_unique<Child>()) {
  // macOS has no pipe2(), so another thread's child could inherit a pipe before it is marked.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, exit statuses would be lost
  std::array<int, 2> in{-1, -1};
  std::array<int, 2> out{-1, -1};
  std::array<int, 2> err{-1, -1};
  const bool piped = open_pipe(in) && open_pipe(out) && open_pipe(err);
  int error = errno;
  watch_for_orphans();
  if (piped) error = spawn(command, {in[0], out[1], err[1]}, child_->pid);
  child_->input = in[1];
  child_->output = out[0];
  child_->errors = err[0];
  for (int theirs : {in[0], out[1], err[1]}) close_descriptor(theirs);
  if (error != 0) {
    child_->close_pipes();
    end_orphans_if_last();
    throw std::system_error(error, std::generic_category());
  }
  for (const int ours : {in[1], out[0], err[0]}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  child_->close_pipes();
  kill(-child_->pid, SIGKILL);
  kill(child_->pid, SIGKILL);  // it may have left its group
  while (waitpid(child_->pid, nullptr, 0) < 0 && errno == EINTR) {
  }
  end_orphans_if_last();
}

void Process::close_input() { close_descriptor(child_->input); }
bool Process::input_closed() const { return child_->input < 0; }
bool Process::output_closed() const { return child_->output < 0; }
std::string_view Process::read_errors() { return child_->read_some(child_->errors); }

std::string_view Process::pump(std::string& input, std::chrono::milliseconds wait) {
  child_->write_some(input);
  std::array<pollfd, 3> streams = {{{child_->output, POLLIN, 0},
                                    {child_->errors, POLLIN, 0},
                                    {input.empty() ? -1 : child_->input, POLLOUT, 0}}};
  if (poll(streams.data(), streams.size(), static_cast<int>(wait.count())) <= 0) return {};
  if (streams[1].revents != 0) keep_errors();
  return streams[0].revents != 0 ? child_->read_some(child_->output) : std::string_view();
}

bool Process::has_unread_input() const {
  int unread = 0;
  return !input_closed() && ioctl(child_->input, FIONREAD, &unread) == 0 && unread > 0;
}

std::optional<Process::End> Process::ending() const {
  siginfo_t info{};
  // WNOWAIT keeps the id ours until the destructor has signalled the group.
  if (waitid(P_PID, static_cast<id_t>(child_->pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      info.si_pid == 0) {
    return std::nullopt;
  }
  const std::string number = std::to_string(info.si_status);
  if (info.si_code == CLD_EXITED) return End{"exited with status " + number, info.si_status};
  return End{"crashed with signal " + number + " (" + strsignal(info.si_status) + ")"};
}

}  // namespace posewire::suite
