#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/fit.hpp"
#include "html/page.hpp"
#include "html/plot.hpp"
#include "motion/motion_report.hpp"
#include "protocol/table_text.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kFittedColour = "var(--series-0)";
constexpr std::string_view kStandardColour = "var(--series-1)";
constexpr std::string_view kAnswerColour = "var(--series-2)";
constexpr double kViewPixels = 380;
constexpr std::size_t kMostFacets = 12'000;

std::string budget_plot(const FitAnswer& answer) {
  const bool is_shared = answer.characters.size() > 1;
  const double asked = is_shared ? 1 : answer.characters[0].budget.distance;
  double least = 1;
  double most = 1;
  for (const TriedTable& table : answer.standard) {
    if (table.share > 0) least = std::min(least, table.share);
    most = std::max(most, table.share);
  }
  const double top = 1.1 * answer.full().mean_bits;
  Plot plot(
      "Bits against the error budget",
      logarithmic_axis(is_shared ? "error budget, as a multiple of yours"
                                 : "error budget, in " + distance_unit(answer.characters[0].motion),
                       asked * least / 1.3, asked * most * 1.3),
      linear_axis("mean bits a frame", 0, top), {620, 320});
  const auto place_of = [&](const FitPoint& point) {
    return plot.at(asked * point.scale, point.mean_bits);
  };
  const auto mark = [&](const FitPoint& point, double radius, std::string_view colour) {
    plot.dot(place_of(point), radius, colour,
             fmt::format("within {:.4g}: {:.1f} bits", asked * point.scale, point.mean_bits));
  };
  plot.line(plot.at(asked, 0), plot.at(asked, top), "var(--soft)", 1);
  for (std::size_t i = 1; i < answer.curve.size(); ++i)
    plot.line(place_of(answer.curve[i - 1]), place_of(answer.curve[i]), kFittedColour);
  for (const FitPoint& point : answer.curve) mark(point, 2.5, kFittedColour);
  if (answer.table) mark({1, answer.mean_bits}, 6, kAnswerColour);
  for (const TriedTable& table : answer.standard)
    mark({table.share, table.mean_bits}, 3.5, kStandardColour);
  for (const TriedTable& table : answer.standard)
    plot.label(place_of({table.share, table.mean_bits}), spelling_of(table.table), kStandardColour);
  plot.label(plot.at(asked, 0.97 * top), "your budget", "var(--soft)");
  return plot.html();
}

// From blue for no error, through green and yellow, to red for the whole budget.
std::string error_colour(double share, double light = 0.8) {
  return fmt::format("hsl({:.0f},75%,{:.0f}%)", 230 * (1 - std::min(share, 1.0)), 24 + 34 * light);
}

struct Facet {
  std::array<PlotPoint, 3> corners;
  double depth = 0;
  double share = 0;
  double light = 0.8;
};

// Corners snap to a grid of `cell` pixels, and the triangles that then have no area are left out.
std::vector<Facet> facets_of(const FitDrawing& drawing, const Plot& plot, int across, double cell) {
  std::vector<Facet> facets;
  for (const std::array<int, 3>& triangle : drawing.triangles) {
    Facet facet;
    for (std::size_t i = 0; i < 3; ++i) {
      const Position& place = drawing.places[triangle[i]];
      const PlotPoint point = plot.at(place[across], place.y);
      facet.corners[i] = {cell * std::round(point.x / cell), cell * std::round(point.y / cell)};
      facet.depth += across == 0 ? place.z : -place.x;
      facet.share = std::max(facet.share, drawing.shares[triangle[i]]);
    }
    const std::array<PlotPoint, 3>& at = facet.corners;
    if (!drawing.is_stand_in) {
      if ((at[1].x - at[0].x) * (at[2].y - at[0].y) == (at[2].x - at[0].x) * (at[1].y - at[0].y))
        continue;
      const Position& first = drawing.places[triangle[0]];
      const Position normal =
          glm::cross(drawing.places[triangle[1]] - first, drawing.places[triangle[2]] - first);
      facet.light = std::abs(normal[2 - across]) / std::max(glm::length(normal), 1e-300);
    }
    facets.push_back(facet);
  }
  return facets;
}

// Looking along z or x, with y up, and one scale for all three. Nearer triangles are drawn last.
std::string mesh_view(const CharacterAnswer& character, int across) {
  const FitDrawing& drawing = character.drawing;
  BoundingBox box;
  for (const Position& place : drawing.places) box.add(place);
  const double span = std::max(box.longest_side(), 1e-6);
  const auto axis_of = [&](int axis) {
    const double middle = (box.least[axis] + box.most[axis]) / 2;
    return linear_axis(fmt::format("{}, in {}", "xyz"[axis], distance_unit(character.motion)),
                       middle - 0.54 * span, middle + 0.54 * span);
  };
  Plot plot(across == 0 ? "The character, along z" : "The character, along x", axis_of(across),
            axis_of(1), {kViewPixels, kViewPixels});
  std::vector<Facet> facets = facets_of(drawing, plot, across, 0.5);
  for (int cell = 1; facets.size() > kMostFacets && cell < kViewPixels; cell += 1 + cell / 3)
    facets = facets_of(drawing, plot, across, cell);
  sort_by(facets, [](const Facet& facet) { return facet.depth; });
  for (const Facet& facet : facets)
    plot.triangle(facet.corners, error_colour(facet.share, facet.light),
                  drawing.is_stand_in ? 5 : 0.5);
  const auto worst = std::max_element(drawing.shares.begin(), drawing.shares.end());
  const Position& place = drawing.places[worst - drawing.shares.begin()];
  plot.dot(plot.at(place[across], place.y), 3, "var(--text)",
           fmt::format("{:.0f} % of the budget", 100 * *worst), true);
  return "<div style=\"flex:1 1 20rem;min-width:0\">" + plot.html() + "</div>\n";
}

std::string character_html(const FitAnswer& answer, const CharacterAnswer& character) {
  const MotionFacts& motion = character.motion;
  std::string key;
  for (int quarter = 0; quarter <= 4; ++quarter)
    key += plot_key(error_colour(quarter / 4.0), fmt::format("{} %", 25 * quarter));
  std::string html = fmt::format(
      "<h2>{}</h2>\n<p class=\"soft\">{}</p>\n{}<p class=\"soft\">As it is received{} in {}, its "
      "worst. The ring "
      "marks the worst vertex. The error, as a share of the budget: {}</p>\n"
      "<div style=\"display:flex;flex-wrap:wrap\">\n{}{}</div>\n",
      markup_escaped(character_title(character)), motion_summary(motion),
      text_table(character_facts(answer, character), Headings::first_column),
      answer.table ? "" : " at full",
      markup_escaped(moment_text(motion, character.budget.tightest(character.misses).moment)), key,
      mesh_view(character, 0), mesh_view(character, 2));
  if (!answer.table) return html;
  TextRows rows = {{"slot", "joint", "width", "worst error, in " + distance_unit(motion)}};
  for (std::size_t slot = 0; slot < motion.slots.size(); ++slot) {
    rows.push_back({std::to_string(slot), motion.slots[slot],
                    std::to_string(answer.table->widths()[slot].bits()),
                    fmt::format("{:.4g}", character.misses[motion.selection[slot]].distance)});
  }
  return html + text_table(rows) + "<pre>" +
         markup_escaped(shell_command(character.measure_command)) + "</pre>\n";
}

}  // namespace

std::string fit_html(const FitAnswer& answer) {
  std::string body =
      text_table(table_facts(answer), Headings::first_column) + notes_html(fit_notes(answer));
  for (const CharacterAnswer& character : answer.characters)
    body += character_html(answer, character);
  body += fmt::format(
      "<h2>Bits against the error budget</h2>\n<p class=\"soft\">{}{}{}</p>\n{}",
      plot_key(kAnswerColour, "The answer"),
      plot_key(kFittedColour, "A short search for each budget, on the frames alone"),
      plot_key(kStandardColour, "The standard tables, at the least budgets that they meet there"),
      budget_plot(answer));
  return html_page("posewire fit: " + (answer.characters.size() == 1
                                           ? motion_title(answer.characters[0].motion)
                                           : counted(answer.characters.size(), "character")),
                   body);
}

}  // namespace posewire::suite
