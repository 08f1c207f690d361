#include <algorithm>
#include <cmath>

#include "html/page.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "trace/reports.hpp"
#include "trace/wording.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kListedInPage = 40;
constexpr std::size_t kColours = 6;

std::string series_colour(std::size_t series) {
  return fmt::format("var(--series-{})", std::min(series, kColours - 1));
}

// 1, 2 or 5 times a power of ten, so that an axis has 3 to 7 marks.
double axis_step(double most) {
  const double power = std::pow(10, std::floor(std::log10(most / 3)));
  return power * (most / power < 6 ? 1 : most / power < 15 ? 2 : 5);
}

// Columns of kbit/s.
class ColumnPlot {
 public:
  ColumnPlot(std::string_view title, std::string_view x_caption, double x_most, double y_most)
      : x_most_(x_most) {
    const double step = axis_step(std::max(y_most, 1e-3));
    const auto marks = static_cast<int>(y_most / step) + 1;
    y_most_ = marks * step;
    svg_ = fmt::format(
        R"(<div class="scroll"><svg viewBox="0 0 720 290" role="img" aria-label="{}">)"
        R"(<text x="4" y="12">kbit/s</text><text x="380" y="284" text-anchor="middle">{}</text>)"
        "\n",
        title, x_caption);
    for (int mark = 0; mark <= marks; ++mark) {
      svg_ +=
          fmt::format(R"(<path class="grid" d="M{0} {1:.1f}h{2}"/>)"
                      R"(<text x="{3}" y="{4:.1f}" text-anchor="end">{5:g}</text>)"
                      "\n",
                      kLeft, y(mark * step), kWidth, kLeft - 6, y(mark * step) + 4, mark * step);
    }
  }

  void label(double at, double value) {
    svg_ += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}</text>)"
                        "\n",
                        x(at), kTop + kHeight + 16, value);
  }
  void column(double from, double to, double low, double high, std::size_t series,
              std::string_view name) {
    if (high <= low) return;
    const double gap = 0.08 * (x(to) - x(from));
    svg_ +=
        fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" style="fill:{}">)"
                    "<title>{}: {:.2f} kbit/s</title></rect>\n",
                    x(from) + gap, y(high), x(to) - x(from) - 2 * gap, y(low) - y(high),
                    series_colour(series), markup_escaped(name), high - low);
  }
  std::string html() const { return svg_ + "</svg></div>\n"; }

 private:
  static constexpr double kLeft = 56;
  static constexpr double kTop = 26;
  static constexpr double kWidth = 648;
  static constexpr double kHeight = 220;

  double x(double value) const { return kLeft + kWidth * value / x_most_; }
  double y(double value) const { return kTop + kHeight * (1 - value / y_most_); }

  double x_most_;
  double y_most_ = 1;
  std::string svg_;
};

std::string legend_item(std::size_t series, std::string_view name) {
  return fmt::format(R"(<span style="color:{}">&#9632;</span>&nbsp;{} &ensp;)",
                     series_colour(series), markup_escaped(name));
}

std::string timeline_plot(const TracedConnection& connection, const GameTypes& types) {
  std::vector<Word> order;
  std::vector<double> totals;
  const auto rate = [&](Word index, std::size_t interval) {
    const std::vector<std::uint64_t>& bits = connection.types.at(index).bits_by_interval;
    return interval < bits.size() ? static_cast<double>(bits[interval]) / connection.interval / 1000
                                  : 0;
  };
  for (const auto& [index, type] : connection.types) {
    order.push_back(index);
    totals.resize(std::max(totals.size(), type.bits_by_interval.size()));
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += rate(index, i);
  }
  sort_by_descending(order, [&](Word index) { return connection.types.at(index).cost.bits(); });

  const double seconds = static_cast<double>(totals.size()) * connection.interval;
  ColumnPlot plot("Bandwidth over time, by type", "seconds", seconds, std::ranges::max(totals));
  const double step = axis_step(seconds);
  for (int mark = 0; mark * step <= seconds; ++mark) plot.label(mark * step, mark * step);
  std::string legend;
  std::vector<double> stacked(totals.size());
  for (std::size_t series = 0; series < order.size(); ++series) {
    const std::string name = short_name(types.by_index[order[series]]);
    if (series < kColours) {
      const bool shared = series == kColours - 1 && order.size() > kColours;
      legend += legend_item(series, shared ? "other types" : name);
    }
    for (std::size_t i = 0; i < stacked.size(); ++i) {
      const double from = static_cast<double>(i) * connection.interval;
      const double low = stacked[i];
      stacked[i] += rate(order[series], i);
      plot.column(from, from + connection.interval, low, stacked[i], series, name);
    }
  }
  return fmt::format("<p class=\"soft\">{}</p>\n{}", legend, plot.html());
}

std::string bones_plot(const TracedConnection& connection, const TypeCost& type,
                       const Lanes& lanes) {
  const auto rate = [&](std::uint64_t bits) { return connection.per_second(bits) / 1000; };
  ColumnPlot plot("Bandwidth by bone", "slot", kSlots,
                  rate(*std::max_element(type.lane_bits.begin() + 1, type.lane_bits.end())));
  for (int slot = 0; slot < kSlots; ++slot) {
    const double whole = rate(type.cost.whole * static_cast<std::uint64_t>(lanes[slot + 1].bits));
    plot.label(slot + 0.5, slot);
    plot.column(slot, slot + 1, 0, whole, 5, fmt::format("slot {}, in whole records", slot));
    plot.column(slot, slot + 1, whole, rate(type.lane_bits[slot + 1]), 3,
                fmt::format("slot {}, in deltas", slot));
  }
  return fmt::format("<p class=\"soft\">{}{}</p>\n{}", legend_item(3, "in deltas"),
                     legend_item(5, "in whole records"), plot.html());
}

std::string figure_html(const Figure& figure, const std::string& plot = {}) {
  std::string rows;
  for (const std::vector<std::string>& row : figure.rows) {
    const bool is_head = rows.empty();
    rows += "<tr>";
    for (const std::string& cell : row)
      rows += fmt::format("<{0}>{1}</{0}>", is_head ? "th" : "td", markup_escaped(cell));
    rows += "</tr>\n";
  }
  return fmt::format("<section>\n<h3>{}</h3>\n{}{}</section>\n", markup_escaped(figure.title), plot,
                     html_table(rows));
}

std::string remarks_html(const std::vector<Remark>& remarks) {
  constexpr std::array<std::string_view, 3> kClasses = {"verdict fail", "cause", "soft"};
  std::string html;
  for (const Remark& remark : remarks) {
    html += fmt::format("<p class=\"{}\">{}</p>\n", kClasses[static_cast<std::size_t>(remark.tone)],
                        markup_escaped(remark.text));
  }
  return html;
}

std::string connection_html(const TracedConnection& connection, const GameTypes& types) {
  std::string rows;
  for (const auto& [label, facts] : overview_of(connection))
    rows += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", label, markup_escaped(facts));
  std::string html = fmt::format("<h2>{}</h2>\n", heading_of(connection)) + html_table(rows) +
                     remarks_html(remarks_on(connection, types, kListedInPage));
  if (connection.types.empty()) return html;
  html += figure_html(types_figure(connection, types), timeline_plot(connection, types));
  for (const auto& [index, cost] : connection.types) {
    if (!types.by_index[index].table) continue;
    html += figure_html(bones_figure(connection, types, index, 8),
                        bones_plot(connection, cost, types.by_index[index].lanes));
  }
  return html + figure_html(entities_figure(connection, types, kListedInPage));
}

}  // namespace

std::string trace_html(const Traced& traced) {
  std::string body = remarks_html(opening_remarks(traced));
  body += fmt::format("<p class=\"verdict {}\"><strong>{}</strong>{}, {}</p>\n",
                      traced.failed() ? "fail" : "pass", verdict_sentence(traced),
                      counted(traced.packets, "packet"),
                      counted(traced.connections.size(), "connection"));
  if (traced.receiver)
    body += "<pre>" + markup_escaped(join(receiver_account(traced), "\n")) + "</pre>\n";
  for (const TracedConnection& connection : traced.connections)
    body += connection_html(connection, traced.types);
  return html_page("posewire: " + traced.capture, body);
}

}  // namespace posewire::suite
