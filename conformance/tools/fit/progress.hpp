#pragma once

#include <cstdint>
#include <optional>

namespace posewire::suite {

struct FitProgress {
  double seconds = 0;
  std::uint64_t frames = 0;      // read so far
  std::optional<double> budget;  // the one being searched, once the clips are read
  std::optional<double> mean_bits;
  double least_mean_bits = 0;
  bool is_for_plot = false;
};

// On standard error, once a run is long. In a log it is a plain line every few seconds.
class FitProgressLine {
 public:
  explicit FitProgressLine(bool on_terminal) : on_terminal_(on_terminal) {}
  ~FitProgressLine();
  FitProgressLine(const FitProgressLine&) = delete;
  FitProgressLine& operator=(const FitProgressLine&) = delete;

  void show(const FitProgress& progress);

 private:
  bool on_terminal_;
  bool drawn_ = false;
  double due_at_ = 1;
};

}  // namespace posewire::suite
