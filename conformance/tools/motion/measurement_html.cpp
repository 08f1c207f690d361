#include <fmt/format.h>

#include "html/page.hpp"
#include "motion/measurement.hpp"
#include "motion/motion_report.hpp"
#include "motion/plot.hpp"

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
             .has_long_labels = true};
  for (std::size_t slot = 0; slot < slots.size(); ++slot)
    x.ticks.push_back(
        {static_cast<double>(slot) + 0.5, fmt::format("{} {}", slot, excerpt(slots[slot], 16))});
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

std::string heading_of(const Measurement& measurement, std::size_t table) {
  return fmt::format(R"(<th><span style="color:{}">&#9679;</span> {}</th>)", series_colour(table),
                     markup_escaped(measurement.tables[table].name));
}

std::string grid_html(const Measurement& measurement, const FigureGrid& grid) {
  std::string rows = "<tr><th></th>";
  for (std::size_t table = 0; table < measurement.tables.size(); ++table)
    rows += heading_of(measurement, table);
  for (const FigureGrid::Row& row : grid.rows) {
    rows += "</tr>\n<tr><th>" + markup_escaped(row.name) + "</th>";
    for (const std::string& cell : row.cells) rows += "<td>" + markup_escaped(cell) + "</td>";
  }
  return "<h2>" + markup_escaped(grid.title) + "</h2>\n" + html_table(rows + "</tr>\n");
}

}  // namespace

std::string measurement_html(const Measurement& measurement) {
  std::string rows = fmt::format(
      "<tr><th>table</th><th>mean bits</th><th>peak bits</th><th>{}</th><th>still "
      "bones</th><th>mean error</th><th>worst error</th></tr>\n",
      bandwidth_unit(measurement.motion));
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    rows += fmt::format(
        "<tr>{}<td>{:.1f}</td><td>{:.0f}</td><td>{:.2f}</td><td>{:.0f} "
        "%</td><td>{:.3f}&#176;</td><td>{:.2f}&#176;</td></tr>\n",
        heading_of(measurement, table), cost.bits.mean(), cost.bits.worst(),
        measurement.kbit_per_second(cost), 100 * cost.still.mean(), cost.error.mean(),
        cost.error.worst());
  }
  std::string body = fmt::format(
      "<p class=\"soft\">{}. In the plots a dot is the mean error, and its line rises to the "
      "worst.</p>\n{}{}<h2>Error against bandwidth</h2>\n{}<h2>Error by slot</h2>\n{}",
      motion_summary(measurement.motion), html_table(rows),
      notes_html(measurement_notes(measurement)), bandwidth_plot(measurement),
      slot_plot(measurement));
  for (const FigureGrid& grid : figure_grids(measurement)) body += grid_html(measurement, grid);
  return html_page("posewire: " + motion_title(measurement.motion), body);
}

}  // namespace posewire::suite
