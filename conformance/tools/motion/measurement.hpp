// What tables cost on some clips, and the reports of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "motion/budget.hpp"
#include "motion/link.hpp"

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

// The furthest that any joint or end site has been from its place, in the clip's units.
struct WorstMiss {
  double distance = 0;
  std::string joint;
};

struct ClipCost {
  Spread bits;
  double worst_degrees = 0;
  double worst_distance = 0;
};

struct TableCost {
  std::string name;
  Table table;
  Spread bits;          // a frame; over the link, if there is one
  Spread payload_bits;  // a frame, with no link
  Spread stale;         // 1 for each frame that the link did not deliver, else 0
  Spread still;         // 1 for each bone that did not move since the frame before, else 0
  Spread error;         // in degrees
  WorstMiss miss;
  WorstMiss miss_with_others_at_rest;
  SkinMisses skin;
  std::vector<Spread> error_by_slot;
  std::vector<double> flicker_bits_by_slot;  // a frame
  std::vector<Spread> miss_by_end;
  std::vector<ClipCost> by_clip;
};

struct Measurement {
  std::vector<TableCost> tables;
  std::optional<LinkQuality> link;
  std::optional<ErrorBudget> budget;
  MotionFacts motion;
  bool has_distances = false;
  bool has_skin = false;
  std::vector<std::string> ends;

  bool breaks_budget(const TableCost& cost) const { return budget && !budget->admits(cost.skin); }
  double kbit_per_second(const TableCost& cost) const {
    return cost.bits.mean() * motion.rate() / 1000;
  }
};

// Figures under a title, with a column for each table.
struct FigureGrid {
  struct Row {
    std::string name;
    std::vector<std::string> cells;
  };
  std::string title;
  std::vector<Row> rows;
};

// The text and the page both show these, after the main figures.
std::vector<FigureGrid> figure_grids(const Measurement& measurement);
std::vector<std::string> measurement_notes(const Measurement& measurement);

std::string measurement_text(const Measurement& measurement);
std::string measurement_json(const Measurement& measurement);
std::string measurement_html(const Measurement& measurement);

}  // namespace posewire::suite
