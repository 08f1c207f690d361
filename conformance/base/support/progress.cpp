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
  if (!is_due()) return;
  const std::chrono::duration<double> so_far = Clock::now() - start_;
  draw(progress_line(share_done, so_far.count(), on_terminal_));
}

void Progress::draw(const std::string& line) {
  last_ = Clock::now();
  drawn_ = true;
  std::fprintf(stderr, on_terminal_ ? "\r%s\x1b[K" : "posewire: %s\n", line.c_str());
}

}  // namespace posewire::suite
