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
#include <system_error>

#include "platform/orphans.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace posewire::suite {
namespace {

constexpr std::size_t kErrorTailBytes = std::size_t{1} << 16;

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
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

Process::Process(const std::vector<std::string>& command) : buffer_(std::size_t{1} << 16, '\0') {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, exit statuses would be lost
  std::array<int, 2> in{-1, -1};
  std::array<int, 2> out{-1, -1};
  std::array<int, 2> err{-1, -1};
  const bool piped = pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0 &&
                     pipe2(err.data(), O_CLOEXEC) == 0;
  int error = errno;
  watch_for_orphans();
  if (piped) error = spawn(command, {in[0], out[1], err[1]}, pid_);
  input_ = in[1];
  output_ = out[0];
  errors_ = err[0];
  for (int theirs : {in[0], out[1], err[1]}) close_descriptor(theirs);
  if (error != 0) {
    for (int ours : {input_, output_, errors_}) close_descriptor(ours);
    end_orphans_if_last();
    throw std::system_error(error, std::generic_category());
  }
  for (const int ours : {input_, output_, errors_}) fcntl(ours, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
  for (int ours : {input_, output_, errors_}) close_descriptor(ours);
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);  // it may have left its group
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
  end_orphans_if_last();
}

void Process::close_input() { close_descriptor(input_); }

void Process::write_some(std::string& input) {
  if (input.empty() || input_closed()) return;
  const ssize_t written = write(input_, input.data(), input.size());
  if (written > 0) input.erase(0, static_cast<std::size_t>(written));
  if (written < 0 && errno == EPIPE) close_input();
}

std::string_view Process::read_some(int& descriptor) {
  if (descriptor < 0) return {};
  const ssize_t size = read(descriptor, buffer_.data(), buffer_.size());
  if (size > 0) return {buffer_.data(), static_cast<std::size_t>(size)};
  if (size == 0 || (errno != EAGAIN && errno != EINTR)) close_descriptor(descriptor);
  return {};
}

bool Process::read_errors() {
  const std::string_view text = read_some(errors_);
  error_tail_ += text;
  if (error_tail_.size() > kErrorTailBytes)
    error_tail_.erase(0, error_tail_.size() - kErrorTailBytes);
  return !text.empty();
}

std::string_view Process::pump(std::string& input, std::chrono::milliseconds wait) {
  write_some(input);
  std::array<pollfd, 3> streams = {
      {{output_, POLLIN, 0}, {errors_, POLLIN, 0}, {input.empty() ? -1 : input_, POLLOUT, 0}}};
  if (poll(streams.data(), streams.size(), static_cast<int>(wait.count())) <= 0) return {};
  if (streams[1].revents != 0) read_errors();
  return streams[0].revents != 0 ? read_some(output_) : std::string_view();
}

bool Process::has_unread_input() const {
  int unread = 0;
  return !input_closed() && ioctl(input_, FIONREAD, &unread) == 0 && unread > 0;
}

std::optional<std::string> Process::ending() const {
  siginfo_t info{};
  // WNOWAIT keeps the id ours until the destructor has signalled the group.
  if (waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      info.si_pid == 0) {
    return std::nullopt;
  }
  const std::string number = std::to_string(info.si_status);
  if (info.si_code == CLD_EXITED) return "exited with status " + number;
  return "crashed with signal " + number + " (" + strsignal(info.si_status) + ")";
}

std::string_view Process::error_tail() {
  for (int reads = 0; reads < 16 && read_errors();) ++reads;
  return error_tail_;
}

}  // namespace posewire::suite
