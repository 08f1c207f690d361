#include <algorithm>

#include "html/page.hpp"
#include "html/plot.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "trace/reports.hpp"
#include "trace/verdict.hpp"
#include "trace/wording.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kListedInPage = 40;
constexpr std::size_t kColours = 6;

// The types beyond the first few share the last colour.
std::string type_colour(std::size_t rank) { return series_colour(std::min(rank, kColours - 1)); }

PlotAxis bandwidth_axis(double most) {
  return linear_axis("kbit/s", 0, 1.05 * std::max(most, 1e-3));
}

void add_column(Plot& plot, double from, double to, double low, double high, std::size_t series,
                std::string_view name) {
  if (high <= low) return;
  plot.column(plot.at(from, high), plot.at(to, low), type_colour(series),
              fmt::format("{}: {:.2f} kbit/s", name, high - low));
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
  Plot plot("Bandwidth over time, by type", linear_axis("seconds", 0, seconds),
            bandwidth_axis(std::ranges::max(totals)));
  std::string legend;
  std::vector<double> stacked(totals.size());
  for (std::size_t series = 0; series < order.size(); ++series) {
    const std::string name = short_name(types.by_index[order[series]]);
    if (series < kColours) {
      const bool shared = series == kColours - 1 && order.size() > kColours;
      legend += plot_key(type_colour(series), shared ? "other types" : name);
    }
    for (std::size_t i = 0; i < stacked.size(); ++i) {
      const double from = static_cast<double>(i) * connection.interval;
      const double low = stacked[i];
      stacked[i] += rate(order[series], i);
      add_column(plot, from, from + connection.interval, low, stacked[i], series, name);
    }
  }
  return fmt::format("<p class=\"soft\">{}</p>\n{}", legend, plot.html());
}

std::string bones_plot(const TracedConnection& connection, const TypeCost& type,
                       const GameType& poses) {
  const auto rate = [&](std::uint64_t bits) { return connection.per_second(bits) / 1000; };
  PlotAxis slots{.title = "slot", .most = kSlots, .has_grid = false};
  for (int slot = 0; slot < kSlots; ++slot)
    slots.ticks.push_back({slot + 0.5, std::to_string(slot)});
  Plot plot(
      "Bandwidth by bone", slots,
      bandwidth_axis(rate(*std::max_element(type.lane_bits.begin() + 1, type.lane_bits.end()))));
  for (int slot = 0; slot < kSlots; ++slot) {
    const double whole =
        rate(type.cost.whole * static_cast<std::uint64_t>(poses.lanes[slot + 1].bits));
    add_column(plot, slot, slot + 1, 0, whole, 5,
               poses.name_of_lane(slot + 1) + ", in whole records");
    add_column(plot, slot, slot + 1, whole, rate(type.lane_bits[slot + 1]), 3,
               poses.name_of_lane(slot + 1) + ", in deltas");
  }
  return fmt::format("<p class=\"soft\">{}{}</p>\n{}", plot_key(type_colour(3), "in deltas"),
                     plot_key(type_colour(5), "in whole records"), plot.html());
}

std::string figure_html(const Figure& figure, const std::string& plot = {}) {
  return fmt::format("<section>\n<h3>{}</h3>\n{}{}</section>\n", markup_escaped(figure.title), plot,
                     text_table(figure.rows));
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
  TextRows rows;
  for (const auto& [label, facts] : overview_of(connection)) rows.push_back({label, facts});
  std::string html = fmt::format("<h2>{}</h2>\n", heading_of(connection)) +
                     text_table(rows, Headings::first_column) +
                     remarks_html(remarks_on(connection, types, kListedInPage));
  if (connection.types.empty()) return html;
  html += figure_html(types_figure(connection, types), timeline_plot(connection, types));
  for (const auto& [index, cost] : connection.types) {
    if (!types.by_index[index].table) continue;
    html += figure_html(bones_figure(connection, types, index, 8),
                        bones_plot(connection, cost, types.by_index[index]));
  }
  if (!connection.jumps.empty()) html += figure_html(jumps_figure(connection, types, kMaxJumps));
  return html + figure_html(entities_figure(connection, types, kListedInPage));
}

}  // namespace

std::string trace_html(const Traced& traced, const std::string& player) {
  const TraceVerdict verdict = verdict_of(traced);
  std::string body = remarks_html(opening_remarks(traced));
  body += fmt::format("<p class=\"verdict {}\"><strong>{}</strong>{}, {}</p>\n",
                      traced.failed()        ? "fail"
                      : verdict.code == "ok" ? "pass"
                                             : "note",
                      markup_escaped(verdict.sentence), counted(traced.packets, "packet"),
                      counted(traced.connections.size(), "connection"));
  if (traced.receiver)
    body += "<pre>" + markup_escaped(join(receiver_account(traced), "\n")) + "</pre>\n";
  body += player;
  for (const TracedConnection& connection : traced.connections)
    body += connection_html(connection, traced.types);
  return html_page("posewire: " + traced.capture, body);
}

}  // namespace posewire::suite
