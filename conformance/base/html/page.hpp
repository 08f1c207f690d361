#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/embedded.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

// One file that loads nothing. `body` is HTML.
inline std::string html_page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                     markup_escaped(title), embedded("conformance/base/html/page.css"), body);
}

// `rows` is HTML.
inline std::string html_table(std::string_view rows) {
  return fmt::format("<div class=\"scroll\"><table>\n{}</table></div>\n", rows);
}

using TextRows = std::vector<std::vector<std::string>>;
enum class Headings { first_row, first_column };

// Of plain text. With headings down the side it is a list of facts, and its lines may wrap.
inline std::string text_table(const TextRows& rows, Headings headings = Headings::first_row) {
  const bool is_facts = headings == Headings::first_column;
  std::string html;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    html += is_facts ? "<tr class=\"facts\">" : "<tr>";
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      html += fmt::format("<{0}>{1}</{0}>", (is_facts ? column : row) == 0 ? "th" : "td",
                          markup_escaped(rows[row][column]));
    }
    html += "</tr>\n";
  }
  return html_table(html);
}

}  // namespace posewire::suite
