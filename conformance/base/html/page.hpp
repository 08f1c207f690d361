#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "support/embedded.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

// One file that loads nothing and runs no script. `body` is HTML.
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

}  // namespace posewire::suite
