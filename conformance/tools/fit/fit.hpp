// The answer of `posewire fit`, and the reports of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fit/budget.hpp"
#include "fit/progress.hpp"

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

std::string fit_text(const FitAnswer& answer);
std::string fit_json(const FitAnswer& answer);
std::string fit_html(const FitAnswer& answer);

}  // namespace posewire::suite
