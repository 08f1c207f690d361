#include "report/side_by_side.hpp"

#include <algorithm>
#include <map>

#include "html/page.hpp"
#include "support/json_reader.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kRowsOfEachKind = 12;
constexpr std::size_t kBytesShown = 12;

using Leaves = std::vector<std::pair<std::string, std::string>>;  // each one's path and JSON

void flatten(const JsonValue& json, const std::string& path, Leaves& leaves) {
  const std::string text = json.compact();
  if (json.is_object()) {
    for (const auto& [key, value] : json.members()) {
      if (!path.empty() || key != "id")
        flatten(value, (path.empty() ? "" : path + '.') + std::string(key), leaves);
    }
  } else if (text.starts_with('[') && text.size() > 2) {
    std::size_t index = 0;
    for (const JsonValue& item : json.items())
      flatten(item, fmt::format("{}[{}]", path, index++), leaves);
  } else {
    leaves.emplace_back(path, text);
  }
}

Leaves leaves_of(const std::string& request) {
  Leaves leaves;
  JsonParser parser;
  flatten(parser.parse(request), {}, leaves);
  return leaves;
}

// A word's bytes with the highest first, or those of a hex string as they come.
std::optional<Bytes> bytes_of(const std::string& path, std::string_view text) {
  if (const std::optional<std::int64_t> number = parse_integer(text))
    return from_hex(fmt::format("{:08x}", static_cast<Word>(*number)));
  if (!text.starts_with('"') || path.find("name") != std::string::npos || path.ends_with("lanes"))
    return std::nullopt;
  return from_hex(text.substr(1, text.size() - 2));
}

std::string cell_for(const std::string& path, const std::string& own, const std::string& other) {
  std::string html = markup_escaped(excerpt(own, 60));
  const std::optional<Bytes> bytes = bytes_of(path, own);
  const std::optional<Bytes> others = bytes_of(path, other);
  if (own == other) return "<td><code>" + html + "</code></td>";
  if (!bytes || !others) return "<td><code><mark>" + html + "</mark></code></td>";
  const auto first = static_cast<std::size_t>(
      std::mismatch(bytes->begin(), bytes->end(), others->begin(), others->end()).first -
      bytes->begin());
  const std::size_t start =
      bytes->size() <= kBytesShown && others->size() <= kBytesShown ? 0 : first;
  html += start == 0 ? "<br>" : fmt::format("<br>from byte {}:", start);
  for (std::size_t i = start; i < std::min(bytes->size(), start + kBytesShown); ++i) {
    const Word marked = i < others->size() ? (*bytes)[i] ^ (*others)[i] : 0xFF;
    html += (i > start && (i - start) % 4 == 0 ? "<br>" : " ") + bits_of((*bytes)[i], 8, marked);
  }
  return "<td><code>" + html + "</code></td>";
}

}  // namespace

std::string bits_of(Word value, int bits, Word marked) {
  std::string html;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const Word digit = (value >> bit) & 1;
    html +=
        ((marked >> bit) & 1) != 0 ? fmt::format("<mark>{}</mark>", digit) : std::to_string(digit);
  }
  return html;
}

std::string side_by_side(const Failure& failure) {
  const auto passing = std::find_if(failure.neighbours.begin(), failure.neighbours.end(),
                                    [](const Neighbour& each) { return each.passes; });
  if (passing == failure.neighbours.end() || failure.example.requests.size() != 1) return {};
  Leaves failing = leaves_of(failure.example.requests[0]);
  const Leaves others = leaves_of(passing->request);
  std::map<std::string, std::string> left(others.begin(), others.end());
  std::string rows =
      "<tr><th></th><th class=\"fail\">fails</th><th class=\"pass\">passes</th></tr>\n";
  std::array<std::size_t, 2> counts{};
  const auto add_row = [&](const std::string& path, const std::string& a, const std::string& b) {
    if (++counts[a == b ? 0 : 1] <= kRowsOfEachKind)
      rows += fmt::format("<tr><th>{}</th>{}{}</tr>\n", markup_escaped(path), cell_for(path, a, b),
                          cell_for(path, b, a));
  };
  for (const auto& [path, text] : failing) {
    const auto other = left.extract(path);
    add_row(path, text, other ? other.mapped() : "");
  }
  for (const auto& [path, text] : left) add_row(path, "", text);
  return fmt::format(
      "<p>The nearest request that passes: {}.{}</p>\n{}", markup_escaped(passing->change),
      std::max(counts[0], counts[1]) > kRowsOfEachKind ? " Only the first fields are shown." : "",
      html_table(rows));
}

}  // namespace posewire::suite
