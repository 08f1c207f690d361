#pragma once

#include <chrono>
#include <string>

namespace posewire::suite {

// A bar with the time left, on standard error. In a log it is a plain line each minute.
class Progress {
 public:
  explicit Progress(bool on_terminal) : on_terminal_(on_terminal) {}
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

// Such as "[#####---------------]  25 %, 3 min 0 s left".
std::string progress_line(double share_done, double seconds_so_far, bool with_bar);

}  // namespace posewire::suite
