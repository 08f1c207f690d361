#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/escape.hpp"
#include "trace/reports.hpp"
#include "trace/verdict.hpp"
#include "trace/wording.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kRemarksInText = 20;
constexpr std::size_t kRowsInText = 8;
constexpr std::size_t kJumpsInText = 5;

std::string remarks_text(const std::vector<Remark>& remarks, std::string_view indent) {
  constexpr std::array<std::string_view, 3> kLabels = {"FAIL", "warning", "note"};
  std::string text;
  for (const Remark& remark : remarks)
    text += fmt::format("{}{}: {}\n", indent, kLabels[static_cast<std::size_t>(remark.tone)],
                        remark.text);
  return remarks.empty() ? text : text + '\n';
}

std::string figure_text(const Figure& figure) {
  if (figure.rows.size() == 1) return {};
  std::vector<std::size_t> widths(figure.rows[0].size());
  for (const std::vector<std::string>& row : figure.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = fmt::format("  {}\n", figure.title);
  for (const std::vector<std::string>& row : figure.rows) {
    text += fmt::format("    {:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text + '\n';
}

std::string connection_text(const TracedConnection& connection, const GameTypes& types) {
  std::string text = heading_of(connection) + '\n';
  for (const auto& [label, facts] : overview_of(connection))
    text += fmt::format("  {:<16}{}\n", label, facts);
  text += '\n' + figure_text(types_figure(connection, types)) +
          figure_text(entities_figure(connection, types, kRowsInText));
  for (const auto& [index, cost] : connection.types) {
    if (types.by_index[index].table)
      text += figure_text(bones_figure(connection, types, index, kRowsInText));
  }
  text += figure_text(jumps_figure(connection, types, kJumpsInText));
  return text + remarks_text(remarks_on(connection, types, kRemarksInText), "  ");
}

}  // namespace

std::string trace_text(const Traced& traced, const std::optional<std::string>& instead,
                       const std::string& about_clip) {
  std::string text = remarks_text(opening_remarks(traced), "");
  if (instead) {
    text += *instead + '\n';
  } else {
    text +=
        fmt::format("{}: {}, {}\n\n", printable(traced.capture), counted(traced.packets, "packet"),
                    counted(traced.connections.size(), "connection"));
    for (const TracedConnection& connection : traced.connections)
      text += connection_text(connection, traced.types);
  }
  if (traced.receiver) text += join(receiver_account(traced), "\n") + "\n\n";
  return text + about_clip + verdict_of(traced).sentence + '\n';
}

}  // namespace posewire::suite
