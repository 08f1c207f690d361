#pragma once

#include <chrono>
#include <string>

namespace posewire::suite {

// A line on standard error that says how far a long run has got. On a terminal it is drawn over
// itself; in a log it is written anew at each `log_interval`.
class Progress {
 public:
  explicit Progress(bool on_terminal, std::chrono::seconds log_interval = std::chrono::minutes(1))
      : on_terminal_(on_terminal),
        interval_(on_terminal ? std::chrono::milliseconds(200) : log_interval) {}
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // A bar with the time left, if a line is due.
  void show(double share_done);
  // For a run whose length is not known.
  bool is_due() const { return Clock::now() - last_ >= interval_; }
  void draw(const std::string& line);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  std::chrono::milliseconds interval_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

// Such as "[#####---------------]  25 %, 3 min 0 s left".
std::string progress_line(double share_done, double seconds_so_far, bool with_bar);

}  // namespace posewire::suite
