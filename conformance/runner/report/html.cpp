#include <set>

#include "html/page.hpp"
#include "report/reports.hpp"
#include "report/side_by_side.hpp"
#include "report/wording.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kRequestShownInHtml = 2000;

std::string_view class_of(Mark mark) {
  constexpr std::array<std::string_view, 5> kClasses = {"none", "pass", "fail", "known", "note"};
  return kClasses[index_of(mark)];
}

std::string table_cell(const Cell& cell) {
  return fmt::format(R"(<td class="{}">{}</td>)", class_of(cell.mark), cell.text);
}

std::string parts_table(const Results& results) {
  const auto shown = [&](Level level) {
    return level <= results.level || (level == Level::advisory && results.level >= Level::wire);
  };
  std::string rows = "<tr><th>part</th>";
  for (const Level level : kLevels) {
    if (shown(level)) rows += fmt::format("<th>{}</th>", name_of(level));
  }
  rows += "<th>remark</th></tr>\n";
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    if (!result.in_scope) continue;
    rows += fmt::format("<tr><th>{}</th>", name_of(part));
    for (const Level level : kLevels) {
      if (shown(level))
        rows += table_cell(cell_of(result.levels[index_of(level)], level == Level::advisory));
    }
    rows += fmt::format("<td class=\"none\">{}</td></tr>\n",
                        markup_escaped(remark_on(results, result)));
  }
  return "<h2>Parts by level</h2>\n" + html_table(rows);
}

std::string shapes_table(const Results& results) {
  // It tells something only if some of its cells fail and others do not.
  std::set<bool> outcomes;
  for (const auto& [shape, row] : results.shapes) {
    for (const Tally& tally : row) {
      if (tally.cases > 0) outcomes.insert(tally.failed + tally.known > 0);
    }
  }
  if (outcomes.size() < 2) return {};
  std::string rows = "<tr><th>shape</th>";
  for (int width = Table::MinBits; width <= Table::MaxBits; ++width)
    rows += fmt::format("<th>{}</th>", width);
  rows += "<th>mixed</th></tr>\n";
  for (const auto& [shape, row] : results.shapes) {
    rows += fmt::format("<tr><th>{}</th>", markup_escaped(shape));
    for (const Tally& tally : row) rows += table_cell(cell_of(tally));
    rows += "</tr>\n";
  }
  return "<h2>Table shapes by width</h2>\n" + html_table(rows);
}

std::string picture_of(const std::vector<FieldPicture>& fields) {
  if (fields.empty()) return {};
  std::string html =
      "<p class=\"soft\">The fields in order, highest bit on the left: expected above, and below "
      "it what came, "
      "with the wrong bits marked.</p>\n<div class=\"lanes\">\n";
  for (const FieldPicture& field : fields) {
    const Word wrong = field.expected ^ field.got;
    html +=
        fmt::format("<div class=\"lane{}\">{}<code>{}</code><code>{}</code></div>\n",
                    wrong == 0 ? "" : " wrong", markup_escaped(field.name),
                    bits_of(field.expected, field.bits, 0), bits_of(field.got, field.bits, wrong));
  }
  return html + "</div>\n";
}

std::string failure_html(const Results& results, const FailureGroup& group) {
  const Failure& failure = *group.lead;
  const Mark mark = mark_of(results, failure);
  std::string html = fmt::format(
      "<h3><span class=\"label {}\">{} {}</span> {} <span class=\"soft\">{}, {}</span></h3>\n",
      class_of(mark), label_of(mark), failure.rule.id(), markup_escaped(failure.rule.sentence()),
      name_of(failure.rule.level()), failure.rule.link());
  const std::vector<std::string> lines = failure_lines(results, group, kRequestShownInHtml, false);
  if (failure.cause) {
    html += fmt::format("<p class=\"cause\">Likely cause: {}</p>\n",
                        markup_escaped(results.causes[*failure.cause].text));
  }
  return html + fmt::format("<pre>{}</pre>\n", markup_escaped(join(lines, "\n"))) +
         picture_of(failure.example.message.picture) + side_by_side(failure);
}

std::string failures_html(const Results& results) {
  std::string html = results.failures.empty() ? "" : "<h2>Failures</h2>\n";
  for (const FailureGroup& group : failure_groups(results)) {
    html += "<section>\n" + failure_html(results, group);
    for (const Failure* other : group.consequences) {
      html += fmt::format("<details><summary>{}, which follows from it</summary>\n{}</details>\n",
                          other->rule.id(), failure_html(results, {other, {}}));
    }
    html += "</section>\n";
  }
  return html;
}

}  // namespace

std::string html_report(const Results& results) {
  const Verdict verdict = verdict_of(results);
  const Mark mark = mark_of(results, verdict);
  std::string body = fmt::format(
      "<p class=\"soft\">{}<br>{}; posewire {}, vectors {}</p>\n<p class=\"verdict "
      "{}\"><strong>{}</strong> {}</p>\n",
      markup_escaped(results.source), markup_escaped(settings_of(results)),
      markup_escaped(results.suite_version), markup_escaped(results.vectors_digest), class_of(mark),
      verdict.title, markup_escaped(verdict.detail));
  for (const std::string& stale : stale_known_entries(results))
    body += fmt::format("<p class=\"cause\">{}</p>\n", markup_escaped(stale));
  for (const std::string& note : results.notes)
    body += fmt::format("<pre>note: {}</pre>\n", markup_escaped(note));
  if (results.exhaustive)
    body += fmt::format("<p>{}</p>\n", exhaustive_summary(*results.exhaustive));
  body += parts_table(results) + failures_html(results) + shapes_table(results);
  const std::string codec = results.codec_name.empty()
                                ? (results.is_replay ? "a recording" : results.source)
                                : results.codec_name + ' ' + results.codec_version;
  return html_page("posewire: " + excerpt(codec), body);
}

}  // namespace posewire::suite
