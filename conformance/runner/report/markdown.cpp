// Whatever a user or an adapter wrote goes in a code block, where nothing is markup, a link or a
// mention.
#include <fmt/format.h>

#include "report/reports.hpp"
#include "report/wording.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

// GitHub drops a summary above 1 MiB.
constexpr std::size_t kGroupsInMarkdown = 20;
constexpr std::size_t kLinesInABlock = 60;
constexpr std::size_t kRequestShownInMarkdown = 600;

std::string code_block(const std::vector<std::string>& texts) {
  const std::string all = join(texts, "\n");
  std::vector<std::string> lines;
  for (const std::string_view line : split(all, "\n")) {
    if (lines.size() < kLinesInABlock) lines.push_back(excerpt(line, 700));
  }
  const std::string body = join(lines, "\n");
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += '`';
  return lines.empty() ? "" : fmt::format("{0}text\n{1}\n{0}\n\n", fence, body);
}

std::string parts_markdown(const Results& results) {
  std::string heading = "| part |";
  std::string rule = "|---|";
  for (const Level level : kLevels) {
    if (level > results.level && level != Level::advisory) continue;
    heading += fmt::format(" {} |", name_of(level));
    rule += "---|";
  }
  std::string text = heading + " |\n" + rule + "---|\n";
  for (const Part part : kParts) {
    const PartResult& result = results.parts[index_of(part)];
    if (!result.in_scope) continue;
    text += fmt::format("| {} |", name_of(part));
    for (const Level level : kLevels) {
      if (level > results.level && level != Level::advisory) continue;
      const Cell cell = cell_of(result.levels[index_of(level)], level == Level::advisory);
      text += fmt::format(" {0}{1}{0} |", cell.mark == Mark::fail ? "**" : "", cell.text);
    }
    // The operations' names may come from a report that was edited.
    std::string remark = remark_on(results, result);
    std::erase_if(remark, [](char c) { return c == '`' || c == '|'; });
    text += remark.empty() ? " |\n" : fmt::format(" `{}` |\n", excerpt(remark, 300));
  }
  return text + '\n';
}

}  // namespace

std::string markdown_report(const Results& results) {
  const Verdict verdict = verdict_of(results);
  std::string text = fmt::format("<!-- posewire -->\n## posewire: {}\n\n", verdict.title);
  text += code_block({verdict.detail,
                      std::string(trim(results.codec_name + ' ' + results.codec_version)),
                      results.source,
                      fmt::format("{}; posewire {}", settings_of(results), results.suite_version)});
  if (results.could_not_run.empty()) text += parts_markdown(results);
  text += code_block(stale_known_entries(results)) + code_block(results.notes);
  const std::vector<FailureGroup> groups = failure_groups(results);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Rule rule = groups[i].lead->rule;
    text += fmt::format("### {} {}\n\n", label_of(mark_of(results, *groups[i].lead)), rule.id());
    std::vector<std::string> lines = {fmt::format("{}  {}", rule.sentence(), rule.link())};
    if (i < kGroupsInMarkdown) {
      for (std::string& line : failure_lines(results, groups[i], kRequestShownInMarkdown))
        lines.push_back(std::move(line));
    }
    text += code_block(lines);
  }
  return text;
}

}  // namespace posewire::suite
