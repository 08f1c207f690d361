#include "helpers.hpp"
#include "report/reports.hpp"
#include "report/wording.hpp"
#include "results/known_list.hpp"

namespace posewire::suite {
namespace {

CheckOptions listing(const std::string& list, Level level, const std::vector<std::string>& only) {
  CheckOptions options = scoped(level, only);
  options.cases = 10;
  options.run.known = KnownFailures(TextFile::from_memory("known.txt", list));
  return options;
}

}  // namespace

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

TEST(KnownFailures, AnEntryExcusesNeitherAnotherCaseNorACrash) {
  const std::string list = updated_known_list({}, with_known(""));
  EXPECT_THAT(list, HasSubstr("\nidentity/name/hash-zero IDN-5\n"));
  EXPECT_EQ(verdict_of(with_known(replaced(list, "identity/name/hash-zero IDN-5", ""))).code,
            "fails");
  const auto crashes = tampered([](const Request& request, const Reply& reply) {
    const bool is_listed = request.op() == Op("type_id") && reply.of<op::TypeId>().type_id == 1;
    return is_listed ? Reply(Status::broken, "it exited") : reply;
  });
  for (const std::string& text : {list, std::string("# PRO-1 must not be here\nidentity/*\n")})
    EXPECT_EQ(verdict_of(check_codec(crashes, listing(text, Level::exact, {"identity"}))).code,
              "fails");
}

TEST(SlowKnownFailures, AListFromAReportIsTheListFromItsCheck) {
  const Results results = with_known("", "no-midpoint-at-width-9", "record");
  const std::string list = updated_known_list({}, results);
  EXPECT_GT(split(list, "\n").size(), 50U);
  EXPECT_EQ(updated_known_list(
                {}, read_json_report(TextFile::from_memory("report", json_report(results)))),
            list);
  EXPECT_EQ(verdict_of(with_known(list, "no-midpoint", "record")).code, "fails");
}

TEST(SlowKnownFailures, AListFromExactHoldsAtTheLowerLevels) {
  for (const std::string mutant : {"truncates", "no-midpoint"}) {
    const std::vector<std::string> only = {"rotation", "narrowing"};
    const std::string list =
        updated_known_list({}, check_mutant(mutant, listing("", Level::exact, only)));
    for (const Level level : {Level::wire, Level::behaviour})
      EXPECT_EQ(verdict_of(check_mutant(mutant, listing(list, level, only))).exit_status, 0)
          << mutant;
  }
}

TEST(SlowKnownFailures, AnotherTableOrBudgetMakesNoEntryStale) {
  const auto stale_under = [](const std::string& mutant, const std::string& part,
                              const GameLayout& layout, int budget) {
    CheckOptions options = scoped(Level::exact, {part});
    const std::string list = updated_known_list({}, check_mutant(mutant, options));
    options.run = {Scope(Level::exact, {part}, Role::both, layout),
                   KnownFailures(TextFile::from_memory("known", list)), false, budget};
    return stale_known_entries(check_mutant(mutant, options));
  };
  EXPECT_THAT(stale_under("no-midpoint-at-width-9", "narrowing",
                          GameLayout::of("uniform:6", std::nullopt), kDefaultBudget),
              IsEmpty());
  EXPECT_THAT(stale_under("sender-over-budget", "sender", {}, 4096), IsEmpty());
}

TEST(SlowKnownFailures, ACrashAtTheEndGoesStaleToo) {
  EXPECT_THAT(
      stale_known_entries(check_codec([] { return std::make_unique<ReferenceCodec>(); },
                                      listing("adapter/end-of-input PRO-1", Level::exact, {}))),
      ElementsAre(HasSubstr("now passes")));
}

TEST(KnownFailures, AReplayKeepsWhatItDidNotRun) {
  const Scratch scratch;
  const std::string text =
      "NAR-1\nidentity/name/a IDN-3\nproperty/record/size REC-7\nother.jsonl:3 NAR-1\n";
  const std::string list = scratch.write("known", text);
  const std::string recording = scratch.write(
      "run.jsonl",
      R"({"request":{"op":"narrow","width":4,"packed":[2149582851]},"reply":{"narrowed":[8739]}})");
  EXPECT_EQ(
      run_posewire({"replay", recording, "--known-failures", list, "--write-known-failures", list})
          .status,
      0);
  EXPECT_EQ(read_file(list), text);
}

TEST(KnownFailures, FailFastSaysThatItWroteNoList) {
  const Scratch scratch;
  const Ran ran = run_posewire(check_of_mutant(
      "no-midpoint", {"--fail-fast", "--write-known-failures", scratch.path("known")}));
  EXPECT_THAT(ran.out, HasSubstr("no list was written"));
  EXPECT_THAT(scratch.names(), IsEmpty());
}

TEST(SlowKnownFailures, ACrashCanBeListed) {
  const Scratch scratch;
  set_variable("FAULT", "exits-at-width-4");
  const auto check = [&](const char* option) {
    return run_posewire({"check", "--role", "encoder", "--only", "narrowing", "--cases", "10",
                         option, scratch.path("known"), "--plugin", plugin_path("faulty_codec")});
  };
  EXPECT_THAT(check("--write-known-failures").out, Not(HasSubstr("skipped")));
  EXPECT_THAT(read_file(scratch.path("known")), ContainsRegex("narrowing/narrow/w4/[a-z-]+ PRO-1"));
  EXPECT_THAT(check("--known-failures").out, HasSubstr("NO NEW FAILURES"));
}

}  // namespace posewire::suite
