#include "golden/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "adapter/from_json.hpp"
#include "properties/property.hpp"
#include "support/sorting.hpp"
#include "support/text_file.hpp"
#include "support/version.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

constexpr std::array kTableOps = {Op("table"),        Op("encode"),       Op("decode"),
                                  Op("delta_encode"), Op("delta_decode"), Op("manifest")};

VectorCase case_in(const JsonValue& json) {
  VectorCase read{json["id"].text()};
  for (const JsonValue& id : json["rules"].items()) {
    const std::optional<Rule> rule = Rule::find(id.text());
    if (!rule) id.reject("a rule of this release");
    read.rules.push_back(*rule);
  }
  std::optional<Request> request = read_request(json["request"]);
  if (!request) json["request"]["op"].reject("an operation of protocol 1");
  read.request = std::move(*request);
  if (const std::optional<JsonValue> shape = json.find("shape")) {
    const std::string name = shape->text();
    for (const ShapedTable& table : shaped_tables()) {
      if (table.cell.shape == name) read.cell.shape = table.cell.shape;
    }
    if (const auto width = json.find("width"))
      read.cell.width = static_cast<int>(width->integer(Table::MinBits, Table::MaxBits));
  }
  return read;
}

void add_shapes(Coverage& coverage, const std::deque<VectorCase>& cases) {
  using Cell = std::optional<std::array<int, kOps>>;  // nothing where the shape does not apply
  std::map<std::string_view, std::array<Cell, kWidthColumns>> grid;
  for (const ShapedTable& table : shaped_tables())
    grid[table.cell.shape][width_column(table.cell.width)].emplace().fill(0);
  for (const VectorCase& each : cases) {
    if (each.cell.shape.empty()) continue;
    if (Cell& cell = grid[each.cell.shape][width_column(each.cell.width)])
      ++(*cell)[each.request.op().index()];
  }
  std::string& text = coverage.markdown;
  text +=
      "## Shapes by width\n\nEach cell is the number of tables that go through all of `table`, "
      "`encode`, `decode`,\n"
      "`delta_encode`, `delta_decode` and `manifest`. A dash marks a width that the shape cannot "
      "have.\n\n"
      "| shape | 4 | 5 | 6 | 7 | 8 | 9 | 10 | no one width "
      "|\n|---|---|---|---|---|---|---|---|---|\n";
  for (const auto& [shape, row] : grid) {
    text += fmt::format("| {} |", shape);
    for (std::size_t column = 0; column < row.size(); ++column) {
      int least = INT32_MAX;
      for (const Op op : kTableOps)
        least = row[column] ? std::min(least, (*row[column])[op.index()]) : least;
      text += row[column] ? fmt::format(" {} |", least) : " - |";
      if (least == 0)
        coverage.empty_cells.push_back(fmt::format("shape {}, column {}", shape, column + 1));
    }
    text += '\n';
  }
}

void add_rules(Coverage& coverage, const std::deque<VectorCase>& cases) {
  std::map<Rule, int> aimed;
  for (const VectorCase& each : cases) {
    for (const Rule rule : each.rules) ++aimed[rule];
  }
  // Right receivers differ after a refusal, so that rule can have no fixed answer either.
  std::set<Rule> promised = {"RCV-12"};
  for (const Property& property : all_properties()) {
    if (property.promise) promised.insert(*property.promise);
  }
  coverage.markdown +=
      "\n## Rules\n\nA promise about a codec's own output cannot have a fixed answer, so `posewire "
      "check` tests it\n"
      "with a property.\n\n| rule | level | cases that aim at it |\n|---|---|---|\n";
  for (const Rule rule : Rule::all()) {
    if (!rule.observable() || rule.is_of_the_protocol()) continue;
    const int count = aimed[rule];
    const bool by_property = count == 0 && promised.contains(rule);
    coverage.markdown += fmt::format("| {} | {} | {} |\n", rule.id(), name_of(rule.level()),
                                     by_property ? "property" : std::to_string(count));
    if (count == 0 && !by_property)
      coverage.empty_cells.push_back(fmt::format("rule {}", rule.id()));
  }
}

}  // namespace

std::deque<VectorCase> read_vector_cases(const std::string& folder) {
  constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
  std::deque<VectorCase> cases;
  JsonParser parser;
  for (std::size_t chapter = 0; chapter < kChapters.size(); ++chapter) {
    const std::string path = fmt::format("{}/{}.json", folder, kChapters[chapter]);
    std::error_code ignored;
    if (chapter >= kChaptersOf100 && !std::filesystem::exists(path, ignored)) break;
    TextFile file(path);
    const std::string text = file.rest(kMaxFileBytes);
    std::size_t number = 0;
    try {
      const JsonValue json = parser.parse(text);
      if (json["format"].natural() != kVectorFormat)
        json["format"].reject(std::to_string(kVectorFormat));
      for (const JsonValue& each : json["cases"].items()) {
        ++number;
        cases.push_back(case_in(each));
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}: {}", file.name(),
                                   number == 0 ? "" : fmt::format(", case {}", number),
                                   error.what()));
    }
  }
  // A later release's cases come after all earlier ones, whatever their chapter.
  std::map<std::string_view, std::size_t> places;
  for (const VectorCase& each : golden_vectors().cases()) places.emplace(each.id, places.size());
  sort_by(cases, [&](const VectorCase& each) {
    const auto found = places.find(each.id);
    return found == places.end() ? places.size() : found->second;
  });
  return cases;
}

Coverage coverage_of(const std::deque<VectorCase>& cases) {
  Coverage coverage{
      fmt::format("# Coverage\n\n`posewire vectors coverage` computes this page from the files, "
                  "which hold {}.\n\n",
                  counted(cases.size(), "case"))};
  add_shapes(coverage, cases);
  add_rules(coverage, cases);
  return coverage;
}

}  // namespace posewire::suite
