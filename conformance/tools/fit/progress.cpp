#include "fit/progress.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "support/text.hpp"

namespace posewire::suite {

FitProgressLine::~FitProgressLine() {
  if (drawn_ && on_terminal_) std::fputs("\r\x1b[K", stderr);
}

void FitProgressLine::show(const FitProgress& progress) {
  if (progress.seconds < due_at_) return;
  due_at_ = progress.seconds + (on_terminal_ ? 0.2 : 5);
  drawn_ = true;
  const std::string state =
      progress.budget
          ? fmt::format(
                "{}within {:.4g}: {} so far, optimum at least {:.1f}",
                progress.is_for_plot ? "plot, " : "", *progress.budget,
                progress.mean_bits ? fmt::format("{:.1f} bits", *progress.mean_bits) : "no table",
                progress.least_mean_bits)
          : counted(progress.frames, "frame") + " read";
  std::fprintf(stderr, on_terminal_ ? "\r%.0f s, %s\x1b[K" : "posewire: %.0f s, %s\n",
               progress.seconds, state.c_str());
}

}  // namespace posewire::suite
