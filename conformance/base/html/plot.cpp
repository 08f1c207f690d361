#include "html/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/escape.hpp"

namespace posewire::suite {
namespace {

constexpr double kLeftMargin = 68;
constexpr double kRightMargin = 24;
constexpr double kTopMargin = 12;

double share_along(const PlotAxis& axis, double value) {
  const double shown = std::isnan(value) ? axis.most : std::clamp(value, axis.least, axis.most);
  return axis.is_logarithmic ? std::log(shown / axis.least) / std::log(axis.most / axis.least)
                             : (shown - axis.least) / (axis.most - axis.least);
}

}  // namespace

PlotAxis linear_axis(std::string title, double least, double most) {
  PlotAxis axis{std::move(title), least, std::max(most, least + 1e-9 * (1 + std::abs(least)))};
  const double span = axis.most - least;
  double step = std::pow(10, std::floor(std::log10(span)));
  if (span / step < 3) step /= span / step < 1.5 ? 5 : 2;
  const double first = std::ceil(least / step);
  for (int tick = 0; (first + tick) * step <= axis.most; ++tick)
    axis.ticks.push_back({(first + tick) * step, fmt::format("{:g}", (first + tick) * step)});
  return axis;
}

PlotAxis logarithmic_axis(std::string title, double least, double most) {
  PlotAxis axis{std::move(title), least, most, true};
  const bool is_crowded = most / least > 1e4;
  for (auto power = static_cast<int>(std::floor(std::log10(least))); power <= std::log10(most);
       ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, power);
      if (value >= least && value <= most && (digit == 1 || !is_crowded))
        axis.ticks.push_back({value, fmt::format("{:g}", value)});
    }
  }
  return axis;
}

std::string series_colour(std::size_t series) {
  return fmt::format("var(--series-{})", series % 6);
}

std::string plot_key(std::string_view colour, std::string_view meaning) {
  return fmt::format(R"(<span style="color:{}">&#9679;</span>&nbsp;{} &ensp;)", colour,
                     markup_escaped(meaning));
}

Plot::Plot(std::string_view title, PlotAxis x, PlotAxis y, PlotPoint size)
    : x_(std::move(x)), y_(std::move(y)), size_(size) {
  const double width = kLeftMargin + size.x + kRightMargin;
  const double bottom = kTopMargin + size.y;
  const double height = bottom + (x_.has_long_labels ? 140 : 46);
  svg_ = fmt::format(
      "<svg viewBox=\"0 0 {0:.0f} {1:.0f}\" style=\"min-width:{2:.0f}px;max-width:{3:.0f}px\" "
      "role=\"img\" aria-label=\"{4}\">\n",
      width, height, 0.75 * width, 1.15 * width, markup_escaped(title));
  for (const PlotAxis::Tick& tick : y_.ticks) {
    const PlotPoint start = at(x_.least, tick.value);
    line(start, at(x_.most, tick.value), "var(--line)", 1);
    text_at({start.x - 6, start.y}, 0, "end", tick.label);
  }
  for (const PlotAxis::Tick& tick : x_.ticks) {
    const PlotPoint start = at(tick.value, y_.least);
    if (x_.has_grid) line(start, at(tick.value, y_.most), "var(--line)", 1);
    text_at({start.x, bottom + 12}, x_.has_long_labels ? -55 : 0,
            x_.has_long_labels ? "end" : "middle", tick.label);
  }
  text_at({kLeftMargin + size.x / 2, height - 12}, 0, "middle", x_.title, "var(--text)");
  text_at({12, kTopMargin + size.y / 2}, -90, "middle", y_.title, "var(--text)");
}

PlotPoint Plot::at(double x, double y) const {
  return {kLeftMargin + size_.x * share_along(x_, x),
          kTopMargin + size_.y * (1 - share_along(y_, y))};
}

void Plot::line(PlotPoint from, PlotPoint to, std::string_view colour, double thickness) {
  svg_ += fmt::format(
      "<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" "
      "style=\"stroke:{};stroke-width:{};stroke-linecap:round\"/>\n",
      from.x, from.y, to.x, to.y, colour, thickness);
}

void Plot::dot(PlotPoint centre, double radius, std::string_view colour, std::string_view hint,
               bool is_hollow) {
  svg_ += fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" "
      "style=\"stroke:{};stroke-width:1.5;fill:{}\"><title>{}</title></circle>\n",
      centre.x, centre.y, radius, colour, is_hollow ? "var(--page)" : colour, markup_escaped(hint));
  taken_.push_back({centre, {radius, radius}});
}

void Plot::column(PlotPoint top_left, PlotPoint bottom_right, std::string_view colour,
                  std::string_view hint) {
  const double width = bottom_right.x - top_left.x;
  svg_ += fmt::format(
      "<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" "
      "style=\"fill:{}\"><title>{}</title></rect>\n",
      top_left.x + 0.08 * width, top_left.y, 0.84 * width, bottom_right.y - top_left.y, colour,
      markup_escaped(hint));
}

void Plot::triangle(const std::array<PlotPoint, 3>& corners, std::string_view colour,
                    double outline) {
  svg_ += fmt::format(
      "<polygon points=\"{:g},{:g} {:g},{:g} {:g},{:g}\" color=\"{}\" stroke-width=\"{}\"/>\n",
      corners[0].x, corners[0].y, corners[1].x, corners[1].y, corners[2].x, corners[2].y, colour,
      outline);
}

void Plot::label(PlotPoint point, std::string_view text, std::string_view colour) {
  const auto is_free = [&](const Box& box) {
    return box.centre.x - box.half.x >= kLeftMargin && box.centre.y >= box.half.y &&
           box.centre.x + box.half.x <= kLeftMargin + size_.x + kRightMargin &&
           box.centre.y + box.half.y <= kTopMargin + size_.y &&
           std::none_of(taken_.begin(), taken_.end(), [&](const Box& other) {
             return std::abs(other.centre.x - box.centre.x) < other.half.x + box.half.x &&
                    std::abs(other.centre.y - box.centre.y) < other.half.y + box.half.y;
           });
  };
  constexpr int kDirections = 8;
  constexpr int kRings = 5;
  Box box{point, {3.6 * static_cast<double>(text.size()) + 1, 6.5}};
  int ring = 0;
  for (int attempt = 0; attempt < kDirections * kRings && !is_free(box); ++attempt) {
    ring = attempt / kDirections;
    const double gap = 8 + 12 * ring;
    const double angle = 2 * std::numbers::pi * attempt / kDirections;
    box.centre = {point.x + (gap + box.half.x) * std::cos(angle),
                  point.y - (gap + box.half.y) * std::sin(angle)};
  }
  if (ring > 0) line(point, box.centre, "var(--soft)", 0.5);
  text_at(box.centre, 0, "middle", text, colour);
  taken_.push_back(box);
}

// With an outline in the page's colour, so that it can be read on top of lines.
void Plot::text_at(PlotPoint point, double degrees, std::string_view anchor, std::string_view text,
                   std::string_view colour) {
  svg_ += fmt::format(
      "<text transform=\"translate({:.1f} {:.1f}) rotate({})\" dy=\"4\" text-anchor=\"{}\" "
      "style=\"fill:{};stroke:var(--page);stroke-width:3;stroke-linejoin:round;paint-order:"
      "stroke\">"
      "{}</text>\n",
      point.x, point.y, degrees, anchor, colour, markup_escaped(text));
}

std::string Plot::html() const { return "<div class=\"scroll\">" + svg_ + "</svg></div>\n"; }

}  // namespace posewire::suite
