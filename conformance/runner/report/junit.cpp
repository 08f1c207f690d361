// A test suite for each part, and a test case for each rule. Whatever makes the run fail is a
// failed test case too, since CI servers read nothing else.
#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "report/reports.hpp"
#include "report/wording.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

constexpr std::size_t kRequestShownInXml = 4000;

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable_lines(value).c_str();
}

void count_in(pugi::xml_node node, const char* counter) {
  node.attribute(counter) = node.attribute(counter).as_int() + 1;
}

pugi::xml_node add_suite(pugi::xml_node all, const std::string& name, const Results& results) {
  pugi::xml_node suite = all.append_child("testsuite");
  set(suite, "name", name);
  for (const char* counter : {"tests", "failures", "errors", "skipped"}) set(suite, counter, "0");
  set(suite, "time", "0.000");
  pugi::xml_node properties = suite.append_child("properties");
  for (const auto& [key, value] :
       {std::pair{"codec", results.codec_name + ' ' + results.codec_version},
        std::pair{"suite_version", results.suite_version},
        std::pair{"settings", settings_of(results)}}) {
    const pugi::xml_node property = properties.append_child("property");
    set(property, "name", key);
    set(property, "value", value);
  }
  return suite;
}

void add_case(pugi::xml_node suite, std::string_view title, Mark mark, std::string_view message,
              std::string_view body) {
  pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", suite.attribute("name").value());
  set(test, "name", title);
  set(test, "time", "0");
  for (const pugi::xml_node counting : {suite, suite.parent()}) {
    count_in(counting, "tests");
    if (mark != Mark::pass) count_in(counting, mark == Mark::fail ? "failures" : "skipped");
  }
  if (mark == Mark::pass) return;
  const pugi::xml_node outcome = test.append_child(mark == Mark::fail ? "failure" : "skipped");
  set(outcome, "message", message);
  if (mark == Mark::fail) set(outcome, "type", "conformance");
  outcome.text() = printable_lines(body).c_str();
}

void add_part(pugi::xml_node all, const Results& results, Part part) {
  const PartResult& result = results.parts[index_of(part)];
  const pugi::xml_node suite = add_suite(all, fmt::format("posewire.{}", name_of(part)), results);
  for (const Rule rule : Rule::all()) {
    const Tally& tally = result.rules[rule.index()];
    if (tally.cases == 0) continue;
    const Cell cell = cell_of(tally, rule.is_advisory());
    const auto failure = std::find_if(results.failures.begin(), results.failures.end(),
                                      [&](const Failure& each) { return each.rule == rule; });
    add_case(suite, fmt::format("{} ({}) {}", rule.id(), name_of(rule.level()), rule.sentence()),
             cell.mark, cell.text,
             failure == results.failures.end()
                 ? ""
                 : join(failure_lines(results, {&*failure, {}}, kRequestShownInXml), "\n"));
  }
  if (const std::string remark = remark_on(results, result); !remark.empty()) {
    const bool lacking = result.required && !result.missing_ops.empty();
    add_case(suite, "the whole part is checked", lacking ? Mark::fail : Mark::none, remark, remark);
  }
}

}  // namespace

std::string junit_report(const Results& results) {
  const std::string seconds = fmt::format("{:.3f}", results.seconds);
  pugi::xml_document document;
  const pugi::xml_node all = document.append_child("testsuites");
  set(all, "name", "posewire");
  for (const char* counter : {"tests", "failures", "errors"}) set(all, counter, "0");
  set(all, "time", seconds);
  for (const Part part : kParts) {
    if (results.parts[index_of(part)].in_scope) add_part(all, results, part);
  }

  const Verdict verdict = verdict_of(results);
  const std::string summary = fmt::format("{}: {}", verdict.title, verdict.detail);
  const Mark mark = mark_of(results, verdict);
  pugi::xml_node run = add_suite(all, "posewire.run", results);
  run.attribute("time") = seconds.c_str();
  add_case(run, "verdict", mark, summary,
           summary + '\n' + join(stale_known_entries(results), "\n"));
  if (!results.notes.empty())
    run.append_child("system-out").text() = printable_lines(join(results.notes, "\n")).c_str();
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace posewire::suite
