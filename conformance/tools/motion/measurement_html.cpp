#include <fmt/format.h>

#include "html/page.hpp"
#include "html/plot.hpp"
#include "motion/measurement.hpp"
#include "motion/motion_report.hpp"

namespace posewire::suite {
namespace {

// Logarithmic, since each bit halves the error.
PlotAxis degrees_axis() { return logarithmic_axis("error, in degrees", 0.01, 20); }

// A dot at the mean, and a line up to the worst.
void mark_error(Plot& plot, double x, const Spread& error, std::size_t table, double radius,
                std::string_view name) {
  plot.line(plot.at(x, error.mean()), plot.at(x, error.worst()), series_colour(table), 1);
  plot.dot(plot.at(x, error.mean()), radius, series_colour(table),
           fmt::format("{}: mean {:.3f}, worst {:.2f} degrees", name, error.mean(), error.worst()));
}

std::string bandwidth_plot(const Measurement& measurement) {
  double most = 0;
  for (const TableCost& cost : measurement.tables)
    most = std::max(most, measurement.kbit_per_second(cost));
  Plot plot("Error against bandwidth",
            linear_axis("bandwidth, in " + bandwidth_unit(measurement.motion), 0, 1.1 * most),
            degrees_axis());
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    mark_error(plot, measurement.kbit_per_second(cost), cost.error, table, 4, cost.name);
  }
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    plot.label(plot.at(measurement.kbit_per_second(cost), cost.error.mean()),
               excerpt(cost.name, 24), series_colour(table));
  }
  return plot.html();
}

std::string slot_plot(const Measurement& measurement) {
  const std::vector<std::string>& slots = measurement.motion.slots;
  PlotAxis x{.title = "slot and joint",
             .most = static_cast<double>(slots.size()),
             .has_grid = false,
             .has_long_labels = true};
  for (std::size_t slot = 0; slot < slots.size(); ++slot)
    x.ticks.push_back(
        {static_cast<double>(slot) + 0.5,
         fmt::format("{} {}", slot,
                     slots[slot].size() > 18 ? "..." + slots[slot].substr(slots[slot].size() - 16)
                                             : slots[slot])});
  Plot plot("Error by slot", x, degrees_axis());
  const auto tables = static_cast<double>(measurement.tables.size());
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    const double shift = 0.7 * ((static_cast<double>(table) + 0.5) / tables - 0.5);
    for (std::size_t slot = 0; slot < slots.size(); ++slot)
      mark_error(plot, x.ticks[slot].value + shift, cost.error_by_slot[slot], table, 2, cost.name);
  }
  return plot.html();
}

std::string grid_html(const Measurement& measurement, const FigureGrid& grid) {
  TextRows rows = {{""}};
  for (const TableCost& cost : measurement.tables) rows[0].push_back(cost.name);
  for (const FigureGrid::Row& row : grid.rows) {
    rows.push_back(row.cells);
    rows.back().insert(rows.back().begin(), row.name);
  }
  return "<h2>" + markup_escaped(grid.title) + "</h2>\n" + text_table(rows);
}

}  // namespace

std::string measurement_html(const Measurement& measurement) {
  TextRows rows = {{"table", "mean bits", "peak bits", bandwidth_unit(measurement.motion),
                    "still bones", "mean error", "worst error"}};
  std::string legend;
  for (const TableCost& cost : measurement.tables) {
    legend += plot_key(series_colour(rows.size() - 1), cost.name);
    rows.push_back({cost.name, fmt::format("{:.1f}", cost.bits.mean()),
                    fmt::format("{:.0f}", cost.bits.worst()),
                    fmt::format("{:.2f}", measurement.kbit_per_second(cost)),
                    fmt::format("{:.0f} %", 100 * cost.still.mean()),
                    fmt::format("{:.3f}\xC2\xB0", cost.error.mean()),
                    fmt::format("{:.2f}\xC2\xB0", cost.error.worst())});
  }
  std::string body = fmt::format(
      "<p class=\"soft\">{}. In the plots a dot is the mean error, and its line rises to the "
      "worst.</p>\n{}{}<h2>Error against bandwidth</h2>\n{}<h2>Error by slot</h2>\n<p "
      "class=\"soft\">{}</p>\n{}",
      motion_summary(measurement.motion), text_table(rows),
      notes_html(measurement_notes(measurement)), bandwidth_plot(measurement), legend,
      slot_plot(measurement));
  for (const FigureGrid& grid : figure_grids(measurement)) body += grid_html(measurement, grid);
  return html_page("posewire: " + motion_title(measurement.motion), body);
}

}  // namespace posewire::suite
