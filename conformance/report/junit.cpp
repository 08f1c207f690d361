// A test suite for each part, and a test case for each rule. Whatever makes the run fail is a
// failed test case too, since CI servers read nothing else.
#include <fmt/core.h>

#include <algorithm>

#include "report/reports.hpp"
#include "report/verdict.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kRequestShownInXml = 4000;

struct Suite {
  std::string name;
  int tests = 0;
  int failures = 0;
  int skipped = 0;
  std::string cases;

  void add(std::string_view title, Mark mark, std::string_view message = {},
           std::string_view body = {}) {
    ++tests;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="0")", name,
                         markup_escaped(title));
    if (mark == Mark::pass) {
      cases += "/>\n";
      return;
    }
    ++(mark == Mark::fail ? failures : skipped);
    cases += fmt::format(">\n      <{0} message=\"{1}\"{2}>{3}</{0}>\n    </testcase>\n",
                         mark == Mark::fail ? "failure" : "skipped", markup_escaped(message),
                         mark == Mark::fail ? R"( type="conformance")" : "", markup_escaped(body));
  }
};

Suite suite_of(const Results& results, Part part) {
  const PartResult& result = results.parts[index_of(part)];
  Suite suite{fmt::format("posewire.{}", name_of(part))};
  for (const Rule rule : Rule::all()) {
    const Tally& tally = result.rules[rule.index()];
    if (tally.cases == 0) continue;
    const std::string title =
        fmt::format("{} ({}) {}", rule.id(), name_of(rule.level()), rule.sentence());
    const Cell cell = cell_of(tally, rule.is_advisory());
    const auto failure = std::find_if(results.failures.begin(), results.failures.end(),
                                      [&](const Failure& each) { return each.rule == rule; });
    suite.add(title, cell.mark, cell.text,
              failure == results.failures.end()
                  ? ""
                  : join(failure_lines(results, {&*failure, {}}, kRequestShownInXml), "\n"));
  }
  if (const std::string remark = remark_on(results, result); !remark.empty()) {
    const bool lacking = result.in_scope && result.required && !result.missing_ops.empty();
    suite.add("the whole part is checked", lacking ? Mark::fail : Mark::none, remark, remark);
  }
  return suite;
}

}  // namespace

std::string junit_report(const Results& results) {
  std::vector<Suite> suites;
  suites.reserve(kParts.size() + 1);
  for (const Part part : kParts) suites.push_back(suite_of(results, part));
  const Verdict verdict = verdict_of(results);
  const std::string summary = fmt::format("{}: {}", verdict.title, verdict.detail);
  const Mark mark = verdict.exit_status != 0  ? Mark::fail
                    : results.total.known > 0 ? Mark::known
                                              : Mark::pass;
  suites.emplace_back(Suite{"posewire.run"})
      .add("verdict", mark, summary, summary + '\n' + join(stale_known_entries(results), "\n"));

  std::string properties;
  for (const auto& [name, value] :
       {std::pair{"codec", results.codec_name + ' ' + results.codec_version},
        std::pair{"suite_version", results.suite_version},
        std::pair{"settings", settings_of(results)}}) {
    properties += fmt::format(R"(<property name="{}" value="{}"/>)", name, markup_escaped(value));
  }
  std::string body;
  Suite total;
  for (const Suite& suite : suites) {
    body += fmt::format(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
        "time=\"{:.3f}\">\n"
        "    <properties>{}</properties>\n{}  </testsuite>\n",
        suite.name, suite.tests, suite.failures, suite.skipped,
        &suite == &suites.back() ? results.seconds : 0, properties, suite.cases);
    total.tests += suite.tests;
    total.failures += suite.failures;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"posewire\" tests=\"{}\" "
      "failures=\"{}\" errors=\"0\" time=\"{:.3f}\">\n{}</testsuites>\n",
      total.tests, total.failures, results.seconds, body);
}

}  // namespace posewire::suite
