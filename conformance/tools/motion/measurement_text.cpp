#include <fmt/format.h>

#include <functional>

#include "motion/measurement.hpp"
#include "motion/motion_report.hpp"
#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kMaxRowsListed = 24;

using CellOf = std::function<std::string(const TableCost&)>;

FigureGrid::Row row_of(const Measurement& measurement, std::string name, const CellOf& cell) {
  FigureGrid::Row row{std::move(name)};
  for (const TableCost& cost : measurement.tables) row.cells.push_back(cell(cost));
  return row;
}

std::string pair_of(double first, int first_places, double second, int second_places) {
  return fmt::format("{:.{}f} / {:<{}.{}f}", first, first_places, second, second_places + 3,
                     second_places);
}

// Two more for a rig in metres, whose misses are a few thousandths.
int distance_places(const Measurement& measurement) {
  const auto is_small = [](const TableCost& cost) { return cost.miss.distance < 0.02; };
  return std::any_of(measurement.tables.begin(), measurement.tables.end(), is_small) ? 4 : 2;
}

FigureGrid link_grid(const Measurement& measurement) {
  return {"The link",
          {row_of(measurement, "bits with no link",
                  [](const TableCost& cost) {
                    return fmt::format("{:.1f}", cost.payload_bits.mean());
                  }),
           row_of(measurement, "frames not delivered", [](const TableCost& cost) {
             return fmt::format("{:.1f} %", 100 * cost.stale.mean());
           })}};
}

FigureGrid distance_grid(const Measurement& measurement) {
  FigureGrid grid{"Worst distance of any joint or end site from its place, in " +
                  distance_unit(measurement.motion)};
  const auto add = [&](const std::string& name, WorstMiss TableCost::*miss) {
    grid.rows.push_back(row_of(measurement, name, [&](const TableCost& cost) {
      return fmt::format("{:.{}f}", (cost.*miss).distance, distance_places(measurement));
    }));
    grid.rows.push_back(
        row_of(measurement, "  at", [&](const TableCost& cost) { return (cost.*miss).joint; }));
  };
  const bool all_are_sent = measurement.motion.slots.size() == measurement.motion.names.size();
  add(all_are_sent ? "all joints sent" : "unsent joints true", &TableCost::miss);
  if (!all_are_sent) add("unsent joints at rest", &TableCost::miss_with_others_at_rest);
  return grid;
}

FigureGrid skin_grid(const Measurement& measurement) {
  const MotionFacts& motion = measurement.motion;
  return {fmt::format("Worst distance of the skin, with unsent joints {} (its size is {})",
                      motion.unsent == Unsent::at_rest ? "at rest" : "true",
                      length_text(motion, motion.size)),
          {row_of(measurement, "skin distance",
                  [&](const TableCost& cost) {
                    return length_text(motion, furthest_of(cost.skin).distance);
                  }),
           row_of(measurement, "  at", [&](const TableCost& cost) {
             return motion.names[furthest_of(cost.skin).joint];
           })}};
}

std::string budget_note(const Measurement& measurement, const TableCost& cost,
                        const ErrorBudget& budget) {
  const SkinMiss miss = budget.tightest(cost.skin);
  return fmt::format("{}: {} {} the budget. The skin is off by {}, where {} is allowed.",
                     budget.admits(cost.skin) ? "OK" : "FAIL", cost.name,
                     budget.admits(cost.skin) ? "keeps to" : "breaks",
                     miss_text(measurement.motion, miss),
                     length_text(measurement.motion, budget.of(miss.joint)));
}

FigureGrid clip_grid(const Measurement& measurement) {
  const bool has_distances = measurement.has_distances;
  FigureGrid grid{has_distances ? "By clip (mean bits / worst distance)"
                                : "By clip (mean bits / worst degrees)"};
  const std::vector<ClipFacts>& clips = measurement.motion.clips;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::string& path = clips[i].path;
    const std::string& animation = clips[i].animation;
    const std::string name = motion_title(measurement.motion) == path && !animation.empty()
                                 ? animation
                                 : clips[i].name().substr(path.find_last_of("/\\") + 1);
    grid.rows.push_back(row_of(measurement, name, [&](const TableCost& cost) {
      const ClipCost& clip = cost.by_clip[i];
      return has_distances
                 ? pair_of(clip.bits.mean(), 1, clip.worst_distance, distance_places(measurement))
                 : pair_of(clip.bits.mean(), 1, clip.worst_degrees, 2);
    }));
  }
  return grid;
}

FigureGrid flicker_grid(const Measurement& measurement) {
  FigureGrid grid{
      "Resting joints whose noise flickers across a level, and the bits a frame it costs"};
  for (std::size_t slot = 0; slot < measurement.motion.slots.size(); ++slot) {
    bool flickers = false;
    FigureGrid::Row row =
        row_of(measurement, measurement.motion.slots[slot], [&](const TableCost& cost) {
          const double bits = cost.flicker_bits_by_slot[slot];
          flickers |= bits > 0;
          return bits > 0 ? fmt::format("{:.2f}", bits) : "-";
        });
    if (flickers) grid.rows.push_back(std::move(row));
  }
  return grid;
}

FigureGrid slot_grid(const Measurement& measurement) {
  FigureGrid grid{"Error by slot, in degrees (mean / worst)"};
  for (std::size_t slot = 0; slot < measurement.motion.slots.size(); ++slot) {
    grid.rows.push_back(row_of(measurement,
                               fmt::format("{:>2} {}", slot, measurement.motion.slots[slot]),
                               [&](const TableCost& cost) {
                                 const Spread& error = cost.error_by_slot[slot];
                                 return pair_of(error.mean(), 3, error.worst(), 2);
                               }));
  }
  return grid;
}

FigureGrid end_grid(const Measurement& measurement) {
  FigureGrid grid{
      fmt::format("How far the ends of the chains land from their places, in {} (mean / worst)",
                  distance_unit(measurement.motion))};
  const int places = distance_places(measurement);
  for (std::size_t end = 0; end < measurement.ends.size(); ++end) {
    grid.rows.push_back(row_of(measurement, measurement.ends[end], [&](const TableCost& cost) {
      const Spread& miss = cost.miss_by_end[end];
      return pair_of(miss.mean(), places + 1, miss.worst(), places);
    }));
  }
  return grid;
}

// Columns widen to their longest name: rigs' names often differ only at the end.
std::string grid_text(const Measurement& measurement, const FigureGrid& grid) {
  std::vector<FigureGrid::Row> rows = {
      row_of(measurement, "", [](const TableCost& cost) { return excerpt(cost.name); })};
  std::size_t name_width = 26;
  std::size_t cell_width = 18;
  for (std::size_t row = 0; row < grid.rows.size() && row < kMaxRowsListed; ++row)
    rows.push_back(grid.rows[row]);
  for (const FigureGrid::Row& row : rows) {
    name_width = std::max(name_width, row.name.size());
    for (const std::string& cell : row.cells) cell_width = std::max(cell_width, cell.size());
  }
  std::string text = '\n' + grid.title;
  for (const FigureGrid::Row& row : rows) {
    text += fmt::format("\n{:<{}}", printable(row.name), name_width);
    for (const std::string& cell : row.cells)
      text += fmt::format(" {:>{}}", printable(cell), cell_width);
    text.erase(text.find_last_not_of(' ') + 1);
  }
  if (grid.rows.size() > kMaxRowsListed)
    text += fmt::format("\nand {} more, in --json", grid.rows.size() - kMaxRowsListed);
  return text + '\n';
}

}  // namespace

std::vector<FigureGrid> figure_grids(const Measurement& measurement) {
  std::vector<FigureGrid> grids;
  if (measurement.link) grids.push_back(link_grid(measurement));
  if (measurement.has_skin) grids.push_back(skin_grid(measurement));
  if (measurement.has_distances) grids.push_back(distance_grid(measurement));
  if (measurement.motion.clips.size() > 1) grids.push_back(clip_grid(measurement));
  for (const auto make : {flicker_grid, slot_grid, end_grid}) {
    if (FigureGrid grid = make(measurement); !grid.rows.empty()) grids.push_back(std::move(grid));
  }
  return grids;
}

std::vector<std::string> measurement_notes(const Measurement& measurement) {
  std::vector<std::string> notes;
  for (const TableCost& cost : measurement.tables) {
    if (measurement.budget) notes.push_back(budget_note(measurement, cost, *measurement.budget));
  }
  if (const std::optional<LinkQuality>& link = measurement.link) {
    notes.push_back(
        fmt::format("These are the bits of whole snapshots, with a latency of {:g} ms each way and "
                    "{:g} % loss.",
                    link->latency_ms, link->loss_percent));
  }
  const std::uint64_t round_trip =
      measurement.link ? measurement.link->round_trip_ticks(measurement.motion.rate()) : 0;
  if (round_trip > kMaxDistance) {
    notes.push_back(fmt::format(
        "A round trip takes {} ticks, and a baseline may be at most {} ticks old, so every pose "
        "goes whole. Give --rate if you send less often.",
        round_trip, kMaxDistance));
  }
  if (const std::optional<std::string> note = left_out_note(measurement.motion))
    notes.push_back(*note);
  return notes;
}

std::string measurement_text(const Measurement& measurement) {
  const MotionFacts& motion = measurement.motion;
  std::string text =
      fmt::format("{}: {}\n\n", printable(motion_title(motion)), motion_summary(motion));
  text +=
      fmt::format("{:<26}{:>9}{:>11}{:>19}{:>13}{:>12}{:>13}\n", "table", "mean bits", "peak bits",
                  bandwidth_unit(motion), "still bones", "mean error", "worst error");
  for (const TableCost& cost : measurement.tables) {
    text += fmt::format("{:<26}{:>9.1f}{:>11.0f}{:>19.2f}{:>11.0f} %{:>12.3f}{:>13.2f}\n",
                        excerpt(cost.name, 24), cost.bits.mean(), cost.bits.worst(),
                        measurement.kbit_per_second(cost), 100 * cost.still.mean(),
                        cost.error.mean(), cost.error.worst());
  }
  text += notes_text(measurement_notes(measurement));
  for (const FigureGrid& grid : figure_grids(measurement)) text += grid_text(measurement, grid);
  return text;
}

}  // namespace posewire::suite
