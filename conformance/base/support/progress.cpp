#include "support/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace posewire::suite {

std::string progress_line(double share_done, double seconds_so_far, bool with_bar) {
  constexpr std::size_t kBarWidth = 30;
  const double share = std::clamp(share_done, 1e-6, 1.0);
  const auto left = static_cast<std::int64_t>(seconds_so_far * (1 - share) / share);
  const std::string time = left >= 3600 ? fmt::format("{} h {} min", left / 3600, left / 60 % 60)
                                        : fmt::format("{} min {} s", left / 60, left % 60);
  const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
  return fmt::format("{}{:>3.0f} %, {} left",
                     with_bar ? fmt::format("[{:-<{}}] ", bar, kBarWidth) : "", 100 * share, time);
}

Progress::~Progress() {
  if (drawn_ && on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(double share_done) {
  const Clock::time_point now = Clock::now();
  if (now - last_ < std::chrono::milliseconds(on_terminal_ ? 200 : 60'000)) return;
  last_ = now;
  drawn_ = true;
  const std::string line =
      progress_line(share_done, std::chrono::duration<double>(now - start_).count(), on_terminal_);
  std::fprintf(stderr, on_terminal_ ? "\r%s\x1b[K" : "posewire: %s\n", line.c_str());
}

}  // namespace posewire::suite
