// What tables cost on a clip.
#pragma once

#include <algorithm>
#include <functional>

#include "motion/clip.hpp"

namespace posewire::suite {

class Spread {
 public:
  void add(double value) {
    sum_ += value;
    worst_ = std::max(worst_, value);
    ++count_;
  }
  double mean() const { return count_ == 0 ? 0 : sum_ / static_cast<double>(count_); }
  double worst() const { return worst_; }

 private:
  double sum_ = 0;
  double worst_ = 0;
  std::uint64_t count_ = 0;
};

struct TableCost {
  std::string name;
  Table table;
  Spread bits;   // a frame
  Spread still;  // 1 for each bone that did not move since the frame before, else 0
  Spread error;  // in degrees
  std::vector<Spread> error_by_slot;
  std::vector<Spread> miss_by_end;  // in the clip's units
};

struct Measurement {
  std::string clip;
  std::uint64_t frames = 0;
  double rate = 0;
  bool rate_is_assumed = false;
  std::size_t joints = 0;
  std::vector<std::string> slots;  // their joints' names
  std::vector<std::string> ends;
  std::vector<TableCost> tables;

  double kbit_per_second(const TableCost& cost) const { return cost.bits.mean() * rate / 1000; }
};

// The joints with these names, or the default selection if there are none. Throws InputError.
std::vector<int> select_joints(const Skeleton& skeleton, const std::vector<std::string>& names);

// Must give a result of the right shape, or throw.
using AskCodec = std::function<Reply(const Request&)>;

// Fills in `measurement`, whose tables need only their names and widths.
void measure_clip(Clip& clip, const std::vector<int>& selection, const AskCodec& ask_codec,
                  Measurement& measurement);

std::string measurement_text(const Measurement& measurement);
std::string measurement_json(const Measurement& measurement);
std::string measurement_html(const Measurement& measurement);

}  // namespace posewire::suite
