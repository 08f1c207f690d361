#include <fmt/format.h>

#include <algorithm>

#include "fit/fit.hpp"
#include "html/page.hpp"
#include "html/plot.hpp"
#include "inspect/typed_input.hpp"
#include "motion/motion_report.hpp"

namespace posewire::suite {
namespace {

constexpr std::string_view kFittedColour = "var(--series-0)";
constexpr std::string_view kStandardColour = "var(--series-1)";
constexpr std::string_view kTrueColour = "var(--soft)";

std::string budget_plot(const FitAnswer& answer) {
  const double asked = answer.budget.distance;
  const auto least_budget = [&](const TriedTable& table) {
    return asked * table.tightest.distance / table.tightest.allowance;
  };
  double least = asked;
  double most = asked;
  for (const TriedTable& table : answer.standard) {
    if (least_budget(table) > 0) least = std::min(least, least_budget(table));
    most = std::max(most, least_budget(table));
  }
  const double top = 1.1 * answer.full().mean_bits;
  Plot plot(
      "Bits against the error budget",
      logarithmic_axis("error budget, in " + distance_unit(answer.motion), least / 1.3, most * 1.3),
      linear_axis("mean bits a frame", 0, top), {620, 320});
  const auto place_of = [&](const FitPoint& point) {
    return plot.at(point.budget, point.mean_bits);
  };
  plot.line(plot.at(asked, 0), plot.at(asked, top), "var(--soft)", 1);
  for (std::size_t i = 1; i < answer.curve.size(); ++i)
    plot.line(place_of(answer.curve[i - 1]), place_of(answer.curve[i]), kFittedColour);
  for (const FitPoint& point : answer.curve) {
    plot.dot(place_of(point), point.budget == asked ? 6 : 2.5, kFittedColour,
             fmt::format("within {:.4g}: {:.1f} bits", point.budget, point.mean_bits),
             !point.is_optimal);
  }
  for (const TriedTable& table : answer.standard) {
    plot.dot(plot.at(least_budget(table), table.mean_bits), 3.5, kStandardColour,
             fmt::format("{}: within {:.4g}, {:.1f} bits", spelling_of(table.table),
                         least_budget(table), table.mean_bits));
  }
  for (const TriedTable& table : answer.standard)
    plot.label(plot.at(least_budget(table), table.mean_bits), spelling_of(table.table),
               kStandardColour);
  plot.label(plot.at(asked, 0.97 * top), "your budget", "var(--soft)");
  return plot.html();
}

// The middle of the bones that start at `joint`. Joints often share a place, and bones do not.
Position middle_of_bones(const FitDrawing& drawing, int joint) {
  Position sum{};
  int bones = 0;
  for (std::size_t i = 0; i < drawing.landmarks.size(); ++i) {
    if (drawing.landmarks[i].parent != joint) continue;
    ++bones;
    for (int axis = 0; axis < 3; ++axis)
      sum[axis] += drawing.received[i][axis] - drawing.received[joint][axis];
  }
  Position middle = drawing.received[joint];
  for (int axis = 0; bones > 0 && axis < 3; ++axis) middle[axis] += sum[axis] / (2 * bones);
  return middle;
}

// Looking along x or z, with y up, and one scale for all three.
std::string skeleton_view(const FitAnswer& answer, int across) {
  const FitDrawing& drawing = answer.drawing;
  Position least = drawing.truth[0];
  Position most = least;
  double span = 1e-6;
  for (std::size_t i = 0; i < drawing.truth.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min({least[axis], drawing.truth[i][axis], drawing.received[i][axis]});
      most[axis] = std::max({most[axis], drawing.truth[i][axis], drawing.received[i][axis]});
      span = std::max(span, most[axis] - least[axis]);
    }
  }
  const auto axis_of = [&](int axis) {
    const double middle = (least[axis] + most[axis]) / 2;
    return linear_axis(fmt::format("{}, in {}", "xyz"[axis], distance_unit(answer.motion)),
                       middle - 0.56 * span, middle + 0.56 * span);
  };
  Plot plot(across == 0 ? "The skeleton, along z" : "The skeleton, along x", axis_of(across),
            axis_of(1), {360, 360});
  const auto place_of = [&](const Position& point) { return plot.at(point[across], point[1]); };
  const auto draw_bones = [&](const std::vector<Position>& points, std::string_view colour,
                              double thickness) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (const int parent = drawing.landmarks[i].parent; parent >= 0)
        plot.line(place_of(points[parent]), place_of(points[i]), colour, thickness);
    }
  };
  draw_bones(drawing.truth, kTrueColour, 3);
  draw_bones(drawing.received, kFittedColour, 1.5);

  const std::vector<int>& selection = answer.motion.selection;
  const auto width_at = [&](std::size_t slot) {
    return answer.shown().table.widths()[slot].bits();
  };
  for (std::size_t slot = 0; slot < selection.size(); ++slot) {
    plot.dot(place_of(drawing.received[selection[slot]]), 2, kFittedColour,
             fmt::format("{}: width {}", answer.motion.slots[slot], width_at(slot)));
  }
  for (std::size_t slot = 0; slot < selection.size(); ++slot) {
    plot.label(place_of(middle_of_bones(drawing, selection[slot])), std::to_string(width_at(slot)),
               "var(--text)");
  }
  return "<div style=\"flex:1 1 20rem;min-width:0\">" + plot.html() + "</div>\n";
}

std::string slots_html(const FitAnswer& answer, const TriedTable& best) {
  TextRows rows = {
      {"slot", "joint", "index", "width", "worst error, in " + distance_unit(answer.motion)}};
  for (std::size_t slot = 0; slot < answer.motion.slots.size(); ++slot) {
    const int joint = answer.motion.selection[slot];
    rows.push_back({std::to_string(slot), answer.motion.slots[slot], std::to_string(joint),
                    std::to_string(best.table.widths()[slot].bits()),
                    fmt::format("{:.4g}", best.worst_by_joint[joint])});
  }
  return "<h2>Slots</h2>\n" + text_table(rows);
}

}  // namespace

std::string fit_html(const FitAnswer& answer) {
  TextRows rows;
  for (const FitFact& fact : fit_facts(answer)) rows.push_back({fact.label, fact.text});
  std::string body =
      fmt::format("<p class=\"soft\">{}</p>\n{}{}", motion_summary(answer.motion),
                  text_table(rows, Headings::first_column), notes_html(fit_notes(answer)));
  body += fmt::format(
      "<h2>Bits against the error budget</h2>\n<p class=\"soft\">{}; hollow if time ran out before "
      "it was proved. {}.{}</p>\n{}",
      plot_key(kFittedColour, "The cheapest table for each budget"),
      plot_key(kStandardColour, "The standard tables, each at the least budget that it meets"),
      answer.budget.by_joint.empty() ? "" : " Joints' own budgets change in proportion.",
      budget_plot(answer));
  body += fmt::format(
      "<h2>The worst frame</h2>\n<p class=\"soft\">{} and {} in {}, where {} is furthest off. "
      "Beside "
      "each bone is the width of the joint that turns it.</p>\n"
      "<div style=\"display:flex;flex-wrap:wrap\">\n{}{}</div>\n",
      plot_key(kTrueColour, "True"),
      plot_key(kFittedColour, answer.best ? "received" : "received at full"),
      markup_escaped(frame_name(answer.motion, answer.shown().furthest.frame)),
      markup_escaped(answer.shown().furthest.landmark), skeleton_view(answer, 0),
      skeleton_view(answer, 2));
  if (answer.best) body += slots_html(answer, *answer.best);
  return html_page("posewire fit: " + motion_title(answer.motion), body);
}

}  // namespace posewire::suite
