#include "report/reports.hpp"

#include "helpers.hpp"
#include "report/wording.hpp"
#include "results/merge.hpp"

namespace posewire::suite {
TEST(SlowReports, AFailureNamesItsRuleFieldCauseAndACommandThatRepeatsIt) {
  const Ran ran = run_posewire(check_of_mutant("no-midpoint-at-width-9", {"--seed", "41"}));
  EXPECT_EQ(ran.status, 1);
  for (const char* text :
       {"seed 41",
        "FAIL NAR-3 (wire)  Widening puts a level in the middle of its run.  "
        "spec/narrowing.md#nar-3",
        "smallest: width 9, lane value 0x00000000", "level a   expected 1   got 0",
        "likely cause: the level is shifted up without setting the midpoint bit, at width 9 only",
        R"(request:  {"id":1,"op":"widen","width":9,"narrowed":[0]})"}) {
    EXPECT_THAT(ran.out, HasSubstr(text));
  }
  const std::size_t start = ran.out.find("posewire check --only NAR-3 --seed 41 --");
  const std::string again = ran.out.substr(start, ran.out.find('\n', start) - start);
  EXPECT_THAT(run_shell(replaced(again, "posewire", POSEWIRE_PROGRAM)).out,
              HasSubstr("smallest: width 9, lane value 0x00000000"));
}

TEST(SlowReports, StayShortWhenNothingIsRightAndHaveNoColourInAPipe) {
  Results results = check_mutant("own-format");
  for (Failure& failure : results.failures) failure.cause.reset();
  const std::string report = terminal_report(results, false);
  EXPECT_LT(split(report, "\n").size(), 150U);
  EXPECT_THAT(report, Not(HasSubstr("\x1b")));
  EXPECT_THAT(terminal_report(results, true), HasSubstr("\x1b[1;31mFAIL"));
}

TEST(Reports, AnAdvisoryRuleAloneSupportsNoClaim) {
  CheckOptions options = scoped(Level::exact, {"SND-9"});
  options.cases = 0;
  const std::string report = terminal_report(check_mutant("sender-trusts-old-ack", options), false);
  EXPECT_THAT(report, ContainsRegex("advisory: missed 1/.*NOTE SND-9.*ADVISORY ONLY"));
}

TEST(Reports, FailFastStopsAtTheFirstFailure) {
  CheckOptions options;
  options.run.fail_fast = true;
  const Results results = check_mutant("no-midpoint", options);
  EXPECT_EQ(results.total.failed, 1U);
  EXPECT_THAT(terminal_report(results, false), ContainsRegex("selection +not reached"));
}

TEST(Reports, TextFromAnAdapterStaysText) {
  Results results = check_mutant("no-midpoint", scoped(Level::exact, {"NAR-3"}));
  const std::string hostile = "<script>\"&\x1b[2J\xff\xe2\x80\xae]]>";
  results.codec_name = results.source = results.failures[0].example.message.lines[0] = hostile;
  results.failures[0].pattern = results.failures[0].neighbours.at(0).change = hostile;
  results.failures[0].neighbours[0].request = R"({"<script>":"<script>"})";
  EXPECT_THAT(html_report(results),
              HasSubstr("&lt;script&gt;&quot;&amp;\\x1b[2J\\xff\\xe2\\x80\\xae]]&gt;"));
  EXPECT_THAT(html_report(results), Not(HasSubstr("<script")));
  EXPECT_THAT(terminal_report(results, false), Not(HasSubstr("\x1b")));
  const Ran parsed = run_program({POSEWIRE_PYTHON, "-c",
                                  "import sys, xml.etree.ElementTree as t; "
                                  "print(t.parse(sys.stdin.buffer).find('.//failure').text)"},
                                 junit_report(results));
  EXPECT_THAT(parsed.out, HasSubstr("<script>\"&\\x1b[2J\\xff\\xe2\\x80\\xae]]>")) << parsed.errors;
}

TEST(Reports, MarkdownKeepsAnAdaptersTextInACodeBlock) {
  Results results = check_mutant("zero-id-kept", scoped(Level::exact, {"identity"}));
  results.codec_name = "```\n````\n# @everyone <img>";
  const std::string text = markdown_report(results);
  EXPECT_THAT(text, HasSubstr("## posewire: DOES NOT CONFORM\n\n`````text\n"));
  EXPECT_THAT(text, ContainsRegex("@everyone <img>[^`]*\n`````\n"));
  EXPECT_THAT(text, ContainsRegex("\\| identity \\|[^\n]*FAIL.*### FAIL IDN-5"));
}

TEST(Reports, HtmlMarksTheWrongBitsAndLoadsNothing) {
  const std::string html = html_report(
      check_mutant("no-midpoint-at-width-9", scoped(Level::exact, {"narrowing", "record"})));
  EXPECT_THAT(html,
              HasSubstr("level a<code>0000000001</code><code>000000000<mark>0</mark></code>"));
  EXPECT_THAT(
      html, ContainsRegex("<th>uniform</th>(<td class=\"pass\">[^<]*</td>){5}<td class=\"fail\">"));
  EXPECT_THAT(html, Not(ContainsRegex("src=|href=|url\\(")));
}

TEST(Reports, JunitShowsWhatWasSkippedAndFailsWhenTheRunDoes) {
  const std::string xml = junit_report(with_known("IDN-5\nIDN-3\n"));
  EXPECT_THAT(xml, Not(HasSubstr("posewire.rotation")));
  EXPECT_THAT(xml, HasSubstr("<skipped message=\"known "));
  EXPECT_THAT(xml, HasSubstr("<failure message=\"KNOWN FAILURES OUT OF DATE"));
}

TEST(Reports, JsonReadsBackWhole) {
  const std::string json = json_report(with_known("identity/name/*\n"));
  EXPECT_EQ(json_report(read_json_report(TextFile::from_memory("report", json))), json);
  EXPECT_THAT(error_of([&] {
                read_json_report(TextFile::from_memory(
                    "report", replaced(json, "\"format\":1", "\"format\":2")));
              }),
              HasSubstr("`format` must be 1"));
}

TEST(Reports, ShardsOfTwoAdaptersAreNotMerged) {
  std::vector<Results> shards(2, results_of_nothing({}));
  shards[0].shard = {1, 2};
  shards[1].shard = {2, 2};
  shards[1].source = "./another";
  EXPECT_THAT(error_of([&] { merge_shards(shards); }),
              HasSubstr("differ in the adapter's command"));
}

}  // namespace posewire::suite
