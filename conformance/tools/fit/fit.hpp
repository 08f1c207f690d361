// This folder finds the cheapest table that keeps a character within an error budget.
//
// Footage holds every frame of the clips, and BitCosts prices any table without encoding them
// again. Checking a table on every frame is slow, so the search checks it only on the Witnesses:
// the frames on which earlier tables failed. A table that passes those is then tried on all frames,
// and if it fails there, its worst frames join the witnesses. search.hpp finds a good table
// greedily, and then the best one by branch and bound. This header has the answer, and the reports
// of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fit/budget.hpp"

namespace posewire::suite {

// A landmark in a frame.
struct LandmarkMiss {
  double distance = 0;
  double allowance = 0;
  std::string landmark;
  std::size_t frame = 0;  // counted through all the clips
};

struct TriedTable {
  Table table;
  double mean_bits = 0;
  LandmarkMiss furthest;
  LandmarkMiss tightest;  // the greatest share of its allowance
  bool holds = false;
  std::vector<double> worst_by_joint;
};

struct FitPoint {
  double budget = 0;
  double mean_bits = 0;
  bool is_optimal = false;
};

// Each landmark in the furthest frame.
struct FitDrawing {
  std::vector<Landmark> landmarks;
  std::vector<Position> truth;
  std::vector<Position> received;
};

struct FitAnswer {
  MotionFacts motion;
  ErrorBudget budget;
  std::optional<TriedTable> best;
  bool is_finished = false;  // `best` is the optimum, or no table holds
  double least_mean_bits = 0;
  std::vector<TriedTable> standard;  // the usual one, then the uniform ones up to `full`
  FitDrawing drawing;                // of `best`, or else of `full`
  std::vector<FitPoint> curve;

  const TriedTable& full() const { return standard.back(); }
  const TriedTable& shown() const { return best ? *best : full(); }
  // The cheapest that holds, or null.
  const TriedTable* best_uniform() const;
};

struct FitProgress {
  double seconds = 0;
  std::uint64_t frames = 0;      // read so far
  std::optional<double> budget;  // the one being searched, once the clips are read
  std::optional<double> mean_bits;
  double least_mean_bits = 0;
  bool is_for_plot = false;
};

struct FitOptions {
  double seconds = 60;      // from the start to the end of all searching
  bool with_curve = false;  // solves other budgets too, in the time that is left
  std::function<void(const FitProgress&)> on_progress;  // is called often, and may throw
};

// Throws InputError.
FitAnswer fit_table(ClipSet& clips, const ErrorBudget& budget, const FitOptions& options);

// The standard table that differs from this one and has its TypeId.
std::optional<Table> colliding_standard_table(const Table& table);

struct FitFact {
  std::string label;
  std::string text;
};

// The text and the page both show these.
std::vector<FitFact> fit_facts(const FitAnswer& answer);
std::vector<std::string> fit_notes(const FitAnswer& answer);
// "frame 12", or "frame 12 of leap.bvh"
std::string frame_name(const MotionFacts& motion, std::size_t frame);

std::string progress_text(const FitProgress& progress);
std::string fit_text(const FitAnswer& answer);
std::string fit_json(const FitAnswer& answer);
std::string fit_html(const FitAnswer& answer);

}  // namespace posewire::suite
