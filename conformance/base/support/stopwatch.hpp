#pragma once

#include <algorithm>
#include <chrono>

namespace posewire::suite {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// For a loop that looks at it many times a second. A longer gap means that the program was
// stopped, as by Ctrl-Z, and that is no time in which anyone kept it waiting.
class WaitingTime {
 public:
  Seconds so_far() {
    constexpr Seconds kLongestGap{0.1};
    waited_ += std::min(gap_.elapsed(), kLongestGap);
    gap_ = {};
    return waited_;
  }

 private:
  Stopwatch gap_;
  Seconds waited_{0};
};

}  // namespace posewire::suite
