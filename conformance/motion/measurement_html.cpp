#include <cmath>

#include "motion/measure.hpp"
#include "report/page.hpp"

namespace posewire::suite {
namespace {

std::string colour_of(std::size_t table) { return fmt::format("var(--series-{})", table % 6); }

// An SVG plot whose y axis is degrees on a logarithmic scale, since each bit halves the error.
class Plot {
 public:
  Plot(std::string_view title, double x_most, double bottom_margin)
      : x_most_(x_most), height_(kTop + kHeight + bottom_margin) {
    svg_ =
        fmt::format(R"(<div class="scroll"><svg viewBox="0 0 720 {}" role="img" aria-label="{}">)",
                    height_, title) +
        '\n';
    for (const double degrees : {0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0}) {
      svg_ +=
          fmt::format(
              R"(<path class="grid" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{4:.1f}" text-anchor="end">{5}&#176;</text>)",
              kLeft, y(degrees), kWidth, kLeft - 6, y(degrees) + 4, degrees) +
          '\n';
    }
  }

  double x(double value) const { return kLeft + kWidth * value / x_most_; }
  static double y(double degrees) {
    const double shown = std::isnan(degrees) ? 30 : std::clamp(degrees, 0.01, 30.0);
    return kTop + kHeight * std::log(30 / shown) / std::log(3000);
  }

  void label_x(double value, std::string_view text, bool slanted) {
    svg_ +=
        fmt::format(
            R"svg(<text transform="translate({:.1f} {}) rotate({})" text-anchor="{}">{}</text>)svg",
            x(value), kTop + kHeight + 16, slanted ? -55 : 0, slanted ? "end" : "middle",
            markup_escaped(text)) +
        '\n';
  }
  void caption(std::string_view text) {
    svg_ += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", kLeft + kWidth / 2,
                        height_ - 6, text) +
            '\n';
  }
  // A dot at the mean, and a line up to the worst.
  void mark(double value, const Spread& error, std::size_t table, double radius,
            std::string_view name) {
    svg_ +=
        fmt::format(
            R"(<g style="fill:{0};stroke:{0}"><title>{5}: mean {6:.3f}, worst {7:.2f} degrees</title>)"
            R"(<path d="M{1:.1f} {2:.1f}V{3:.1f}"/><circle cx="{1:.1f}" cy="{2:.1f}" r="{4}"/></g>)",
            colour_of(table), x(value), y(error.mean()), y(error.worst()), radius,
            markup_escaped(name), error.mean(), error.worst()) +
        '\n';
  }
  std::string html() const { return svg_ + "</svg></div>\n"; }

 private:
  static constexpr double kLeft = 56;
  static constexpr double kTop = 12;
  static constexpr double kWidth = 640;
  static constexpr double kHeight = 260;

  double x_most_;
  double height_;
  std::string svg_;
};

std::string bandwidth_plot(const Measurement& measurement) {
  double most = 1e-6;
  for (const TableCost& cost : measurement.tables)
    most = std::max(most, measurement.kbit_per_second(cost));
  double step = std::pow(10, std::floor(std::log10(most)));
  if (most / step < 3) step /= 2;
  const auto ticks = static_cast<int>(most / step) + 1;
  Plot plot("Error against bandwidth", ticks * step, 44);
  for (int tick = 0; tick <= ticks; ++tick)
    plot.label_x(tick * step, fmt::format("{:g}", tick * step), false);
  plot.caption("kbit/s");
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    plot.mark(measurement.kbit_per_second(cost), cost.error, table, 5, cost.name);
  }
  return plot.html();
}

std::string slot_plot(const Measurement& measurement) {
  Plot plot("Error by slot", static_cast<double>(measurement.slots.size()), 130);
  const auto tables = static_cast<double>(measurement.tables.size());
  for (std::size_t slot = 0; slot < measurement.slots.size(); ++slot) {
    const auto left = static_cast<double>(slot);
    plot.label_x(left + 0.6, fmt::format("{} {}", slot, excerpt(measurement.slots[slot], 16)),
                 true);
    for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
      const TableCost& cost = measurement.tables[table];
      plot.mark(left + 0.15 + 0.7 * (static_cast<double>(table) + 0.5) / tables,
                cost.error_by_slot[slot], table, 2.5, cost.name);
    }
  }
  return plot.html();
}

std::string heading_of(const Measurement& measurement, std::size_t table) {
  return fmt::format(R"(<th><span style="color:{}">&#9679;</span> {}</th>)", colour_of(table),
                     markup_escaped(measurement.tables[table].name));
}

std::string ends_table(const Measurement& measurement) {
  if (measurement.ends.empty()) return {};
  std::string rows = "<tr><th>end</th>";
  for (std::size_t table = 0; table < measurement.tables.size(); ++table)
    rows += heading_of(measurement, table);
  for (std::size_t end = 0; end < measurement.ends.size(); ++end) {
    rows += fmt::format("</tr>\n<tr><th>{}</th>", markup_escaped(measurement.ends[end]));
    for (const TableCost& cost : measurement.tables)
      rows += fmt::format("<td>{:.3f} / {:.2f}</td>", cost.miss_by_end[end].mean(),
                          cost.miss_by_end[end].worst());
  }
  return "<h2>Ends of the chains</h2>\n<p class=\"soft\">How far each lands from its place, in the "
         "clip's units: mean / worst.</p>\n" +
         html_table(rows + "</tr>\n");
}

}  // namespace

std::string measurement_html(const Measurement& measurement) {
  std::string rows =
      "<tr><th>table</th><th>mean bits</th><th>peak bits</th><th>kbit/s</th><th>still "
      "bones</th><th>mean error</th><th>worst error</th></tr>\n";
  for (std::size_t table = 0; table < measurement.tables.size(); ++table) {
    const TableCost& cost = measurement.tables[table];
    rows += fmt::format(
        "<tr>{}<td>{:.1f}</td><td>{:.0f}</td><td>{:.2f}</td><td>{:.0f} "
        "%</td><td>{:.3f}&#176;</td><td>{:.2f}&#176;</td></tr>\n",
        heading_of(measurement, table), cost.bits.mean(), cost.bits.worst(),
        measurement.kbit_per_second(cost), 100 * cost.still.mean(), cost.error.mean(),
        cost.error.worst());
  }
  return html_page(
      "posewire: " + measurement.clip,
      fmt::format("<p class=\"soft\">{} at {:.4g} Hz; {} of {} sent. In the plots a dot is the "
                  "mean error, and its line rises to the worst.</p>\n"
                  "{}<h2>Error against bandwidth</h2>\n{}<h2>Error by slot</h2>\n{}{}",
                  counted(measurement.frames, "frame"), measurement.rate, measurement.slots.size(),
                  counted(measurement.joints, "joint"), html_table(rows),
                  bandwidth_plot(measurement), slot_plot(measurement), ends_table(measurement)));
}

}  // namespace posewire::suite
