#include "report/reports.hpp"

#include "helpers.hpp"
#include "report/wording.hpp"

namespace posewire::suite {
namespace {

Results with_known(const std::string& list, const std::string& mutant = "zero-id-kept",
                   const std::string& only = "identity") {
  CheckOptions options = scoped(Level::exact, {only});
  options.cases = 5;
  options.run.known = KnownFailures(TextFile::from_memory("known.txt", list));
  return check_mutant(mutant, options);
}

}  // namespace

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

TEST(KnownFailures, ExitZeroButClaimNothing) {
  for (const std::string list : {"IDN-5", "\xEF\xBB\xBF# why\r\n\r\n  idn-5  # soon\r\n",
                                 "*hash-0\n*-zero\n*zero-and-one*"}) {
    const Verdict verdict = verdict_of(with_known(list));
    EXPECT_EQ(verdict.code, "known-failures") << list;
    EXPECT_EQ(verdict.exit_status, 0);
  }
  EXPECT_EQ(verdict_of(with_known("identity/name/hash-zero")).code, "fails");
}

TEST(KnownFailures, AnEntryThatPassesOrMatchesNothingIsAnError) {
  const Results results = with_known("IDN-5\nIDN-3\nidentity/name/a\nIDN-99\nNAR-3\nrecord/*\n");
  EXPECT_THAT(stale_known_entries(results),
              ElementsAre("known.txt:2: \"IDN-3\" now passes",
                          "known.txt:3: \"identity/name/a\" now passes",
                          "known.txt:4: \"IDN-99\" matches no rule and no case"));
  EXPECT_EQ(verdict_of(results).exit_status, 1);
}

TEST(KnownFailures, RewritingKeepsCommentsAndWhatWasNotRunAndNamesCases) {
  const Scratch scratch;
  const std::string list = scratch.write("known", "# Ours.\nNAR-3  # soon\nIDN-3\n");
  run_posewire(check_of_mutant("zero-id-kept", {"--only", "identity", "--known-failures", list,
                                                "--write-known-failures", list}));
  const std::string text = read_file(list);
  EXPECT_THAT(text, ::testing::StartsWith("# Ours.\nNAR-3  # soon\n"));
  EXPECT_THAT(text, HasSubstr("identity/name/hash-zero"));
  EXPECT_THAT(text, Not(ContainsRegex("\nIDN-[35]")));
}

TEST(SlowKnownFailures, TheWrittenListIsAcceptedByTheSameRun) {
  for (const auto& [mutant, part] :
       {std::pair{"zero-id-kept", "identity"}, std::pair{"msb-first", "delta"}}) {
    const std::string list = updated_known_list({}, with_known("", mutant, part));
    EXPECT_EQ(verdict_of(with_known(list, mutant, part)).code, "known-failures") << list;
  }
}

}  // namespace posewire::suite
