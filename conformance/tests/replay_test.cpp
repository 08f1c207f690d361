#include "helpers.hpp"
#include "mutants/variant.hpp"
#include "report/reports.hpp"

namespace posewire::suite {
namespace {

const std::string kRightLine =
    R"({"request":{"op":"narrow","width":4,"packed":[2149582851]},"reply":{"narrowed":[8739]}})"
    "\n";

Ran replay_text(const std::string& recording, std::vector<std::string> options = {}) {
  const Scratch scratch;
  options.insert(options.begin(), {"replay", scratch.write("run.jsonl", recording)});
  return run_posewire(options);
}

}  // namespace

TEST(Replay, AgreesWithoutClaimingConformance) {
  const Ran ran = replay_text(kRightLine);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, HasSubstr("ANSWERS AGREE"));
  EXPECT_THAT(ran.out, Not(HasSubstr("CONFORMS")));
}

TEST(Replay, OneChangedBitIsNamedByLineAndField) {
  const Ran ran = replay_text(kRightLine + '\n' + replaced(kRightLine, "8739", "8743"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("run.jsonl:3"));
  EXPECT_THAT(ran.out, HasSubstr("level a   expected 8   got 9"));
}

TEST(Replay, NothingToJudgeIsAnErrorNotAPass) {
  const std::string unsupported =
      replaced(kRightLine, R"("narrowed":[8739])", R"("unsupported":true)");
  for (const std::string& text : {std::string(), std::string("\n\n"), unsupported})
    EXPECT_EQ(replay_text(text).status, 2) << text;
  EXPECT_EQ(replay_text(kRightLine, {"--only", "delta"}).status, 2);
  EXPECT_EQ(replay_text(kRightLine, {"--level", "behaviour"}).status, 2);
  EXPECT_EQ(run_posewire({"replay", "/no/such/file"}).status, 2);
}

TEST(Replay, ADamagedLineIsNamed) {
  EXPECT_THAT(replay_text(kRightLine + kRightLine.substr(0, 40)).errors,
              HasSubstr("run.jsonl:2: not JSON"));
  EXPECT_THAT(replay_text(replaced(kRightLine, "4,", "3,")).errors,
              HasSubstr("run.jsonl:1: `width` must be an integer from 4 to 10"));
}

TEST(Replay, AnErrorIsNeverARefusal) {
  const std::string refusal = R"({"request":{"op":"table","widths":[3]},"reply":{"refused":"no"}})";
  EXPECT_EQ(replay_text(refusal).status, 0);
  EXPECT_THAT(replay_text(replaced(refusal, "refused", "error")).out, HasSubstr("FAIL PRO-1"));
  EXPECT_THAT(replay_text(replaced(refusal, R"("refused":"no")", "")).out,
              HasSubstr("malformed reply: `widths` is missing"));
}

TEST(SlowReplay, JudgesWhatCheckRecorded) {
  const Scratch scratch;
  const std::string recording = scratch.path("run.jsonl");
  EXPECT_EQ(
      run_posewire(check_of_mutant("count-unclamped", {"--cases", "5", "--record", recording}))
          .status,
      1);
  EXPECT_THAT(run_posewire({"replay", recording}).out, HasSubstr("FAIL REC-5"));
  EXPECT_EQ(run_posewire({"replay", "--only", "rotation,sender", recording}).status, 0);
  EXPECT_THAT(run_posewire({"replay", recording, "--json", recording}).errors,
              HasSubstr("would overwrite"));
}

TEST(SlowReplay, ARunThatFailedPro2DoesNotAgree) {
  const Scratch scratch;
  const std::string mutant =
      std::find_if(all_mutants().begin(), all_mutants().end(), [](const Mutant& each) {
        return each.rule == Rule("PRO-2");
      })->name;
  ASSERT_THAT(
      run_posewire(check_of_mutant(mutant, {"--cases", "1", "--record", scratch.path("recording")}))
          .out,
      HasSubstr("FAIL PRO-2"));
  const Ran ran = run_posewire({"replay", scratch.path("recording")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("FAIL PRO-2"));
}

TEST(Replay, AnOfflineRunIsPairedByIdAndAMissingReplyFails) {
  const Scratch scratch;
  const std::string requests = scratch.write("requests", run_posewire({"vectors", "requests"}).out);
  const std::string replies = run_posewire({"serve"}, read_file(requests)).out;
  const std::size_t second = replies.find('\n') + 1;
  const auto judged = [&](const std::string& text) {
    return run_posewire({"replay", "--requests", requests, scratch.write("replies", text)});
  };
  EXPECT_EQ(judged(replies.substr(second) + replies.substr(0, second)).status, 0);
  const Ran missing = judged(replies.substr(second));
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(
      missing.out,
      ContainsRegex("the reply to request 1 is missing.*case: +bits/pattern/w4/ones/encode"));
  EXPECT_THAT(judged(R"({"id":1,"unsupported":true})"
                     "\n" +
                     replies.substr(second))
                  .out,
              HasSubstr("FAIL PRO-2"));
  EXPECT_THAT(judged(replies + replies.substr(0, second)).errors,
              HasSubstr("a second reply to request 1"));
}

TEST(Serve, AnswersAMalformedRequestWithAnErrorAndCarriesOn) {
  const Ran ran = run_posewire({"serve"},
                               "nonsense\n[]\n"
                               R"({"id":3,"op":"narrow","width":11,"packed":[]})"
                               "\n"
                               R"({"id":4,"op":"encode","widths":[3],"count":0,"packed":[]})"
                               "\n" +
                                   std::string(65 << 20, 'x') +
                                   "\r\n\n"
                                   R"({"id":6,"op":"type_id","name":"a","unknown":1})");
  const std::vector<std::string_view> lines = split(ran.out, "\n");
  ASSERT_EQ(lines.size(), 6U);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_THAT(std::string(lines[i]), HasSubstr("\"error\":"));
  EXPECT_THAT(std::string(lines[2]), HasSubstr("\"id\":3"));
  EXPECT_EQ(lines[5], R"({"id":6,"type_id":3826002220})");
}

// Files that users may have stored with a release. Never rewrite them: add a folder for each
// release.
TEST(Released, FilesOfEveryReleaseStillOpen) {
  for (const auto& release :
       std::filesystem::directory_iterator(source_path("conformance/tests/released"))) {
    const std::string folder = release.path().string();
    EXPECT_EQ(run_posewire({"replay", folder + "/recording.jsonl"}).status, 0);
    EXPECT_THAT(run_posewire({"report", folder + "/report.json"}).out, HasSubstr("FAIL IDN-5"));
    EXPECT_EQ(
        run_posewire(check_of_mutant("zero-id-kept", {"--only", "identity", "--known-failures",
                                                      folder + "/known-failures.txt"}))
            .status,
        0);
  }
  const std::string later = source_path("conformance/tests/released/1.2.0/");
  EXPECT_THAT(run_posewire({"report", later + "live.json"}).out, HasSubstr("FAIL NET-11"));
  EXPECT_THAT(run_posewire({"measure", later + "clip.jsonl"}).out, HasSubstr("3 frames at 30 Hz"));
}

}  // namespace posewire::suite
