// This folder finds a cheap table, and a selection for each character, that keep every character's
// skin within an error budget.
//
// Footage can pose a character at any moment of its clips. An audit (audit.hpp) looks through many
// moments for the vertex that is furthest off, which is slow. So the search tries its ideas only on
// the Witnesses, the few vertices and moments at which earlier ideas failed. An idea that passes
// those is audited, and if it fails there, its worst vertices join the witnesses.
//
// An idea is a Plan (plan.hpp). search.hpp starts from one with a single width, and anneal.hpp
// improves it. For one given selection on the frames alone, branch_and_bound.hpp can find the
// optimum and prove it. This header has the answer, and the reports of it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "motion/budget.hpp"
#include "posewire/table.hpp"

namespace posewire::suite {

struct FitCharacter {
  ClipSet clips;  // they must allow replay
  ErrorBudget budget;
};

struct FitOptions {
  bool on_frames_only = false;
  double seconds = 60;      // from the start to the end of all searching
  bool with_curve = false;  // tries other budgets too, in the time that is left
  // Is called often, with the seconds so far and what is being done. It may throw.
  std::function<void(double, const std::string&)> on_progress;
};

// The mesh as it is received, at its worst moment.
struct FitDrawing {
  std::vector<Position> places;
  std::vector<double> shares;  // of the budget, for each vertex
  std::vector<std::array<int, 3>> triangles;
  bool is_stand_in = false;
};

struct MissedJoint {
  std::string name;
  double distance = 0;  // of the skin, if this joint alone is held at rest
};

// What the table does to one character; if there is no table, what `full` does.
struct CharacterAnswer {
  MotionFacts motion;
  ErrorBudget budget;
  std::vector<std::string> files;
  std::vector<std::string> measure_command;
  double mean_bits = 0;
  std::optional<double> mean_bits_alone;  // with a table of its own, if it shares this one
  SkinMiss on_frames;
  std::optional<SkinMiss> between_frames;  // at times that the search never saw
  SkinMisses misses;                       // the worse of those two, for each joint
  std::vector<MissedJoint> missed;         // the unsent joints that matter, worst first
  FitDrawing drawing;
};

// A table with the answer's selections, on the frames.
struct TriedTable {
  Table table;
  double mean_bits = 0;
  double share = 0;  // of the budget, in the character that takes most
  double distance = 0;
  std::string joint;
};

struct FitPoint {
  double scale = 0;  // of the budget
  double mean_bits = 0;
};

struct FitAnswer {
  std::optional<Table> table;
  std::vector<CharacterAnswer> characters;
  bool has_selections = false;  // they were given
  bool is_proved = false;       // that the table is the optimum, or that no table holds
  bool was_stopped = false;     // by the time limit
  double mean_bits = 0;
  double least_mean_bits = 0;
  std::vector<TriedTable> standard;  // the usual one, then the uniform ones up to `full`
  std::optional<TriedTable> best_uniform;
  std::vector<FitPoint> curve;

  const TriedTable& full() const { return standard.back(); }
  double kbit_per_second() const;
};

// Throws InputError.
FitAnswer fit_table(std::vector<FitCharacter>& cast, const FitOptions& options);

// The standard table that differs from this one and has its TypeId.
std::optional<Table> colliding_standard_table(const Table& table);

// Rows of a label and its text. The text and the page both show these.
using FitFacts = std::vector<std::vector<std::string>>;
std::string character_title(const CharacterAnswer& character);
FitFacts table_facts(const FitAnswer& answer);
FitFacts character_facts(const FitAnswer& answer, const CharacterAnswer& character);
std::vector<std::string> fit_notes(const FitAnswer& answer);

std::string fit_text(const FitAnswer& answer);
std::string fit_json(const FitAnswer& answer);
std::string fit_html(const FitAnswer& answer);

}  // namespace posewire::suite
