// No run loses or misreads a user's file.
#include <fmt/format.h>

#include "helpers.hpp"
#include "report/reports.hpp"

namespace posewire::suite {
namespace {

namespace fs = std::filesystem;

// `check` is a quick check of the reference, and $P the program.
Ran run_in(const Scratch& scratch, const std::string& script) {
  return run_shell(
      fmt::format("cd '{}' && P='{}' && check() {{ \"$P\" check --only table --cases 1 \"$@\" -- "
                  "\"$P\" serve; }} && {}",
                  scratch.path(), POSEWIRE_PROGRAM, script));
}

}  // namespace

TEST(UserFiles, NoOutputMayBeAnInputOrAnotherOutput) {
  const Scratch scratch;
  ASSERT_EQ(run_in(scratch,
                   "check --json report --record recording && echo '# mine' >k && ln -s k link && "
                   "ln k hard && mkdir sub && "
                   "echo \"exec '$P' serve\" >codec.sh && cp '" +
                       plugin_path("example_codec") + "' plugin.so")
                .status,
            0);
  const std::string before = run_in(scratch, "cksum k codec.sh plugin.so report recording").out;
  for (const char* command :
       {"check --known-failures k --json ./k", "check --known-failures k --html sub/../k",
        "check --known-failures link --junit k", "check --known-failures k --record hard",
        "check --json new --html ./new", "$P check --record codec.sh -- sh codec.sh",
        "$P check --json plugin.so --plugin ./plugin.so", "$P replay recording --json ./recording",
        "$P replay - --json recording <recording", "$P report report --html ./report"}) {
    const Ran ran = run_in(scratch, command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.errors, HasSubstr("would overwrite")) << command;
  }
  EXPECT_EQ(run_in(scratch, "cksum k codec.sh plugin.so report recording").out, before);
  EXPECT_FALSE(fs::exists(scratch.path("new")));
}

TEST(UserFiles, AFileThatIsNoEarlierOutputOfThatKindIsReplacedOnlyByForce) {
  const Scratch scratch;
  const std::string traffic = source_path("conformance/tests/data/traffic/session");
  const std::string prepare = fmt::format(
      "cp '{}' clip.bvh && T='trace {}.pcap --registry {}.registry.txt' && mkdir -p data && ",
      wave_path(), traffic, traffic);
  ASSERT_EQ(
      run_in(
          scratch,
          prepare +
              "check --record recording --shard 1/2 --json shard && $P $T --entity 1 --clip poses")
          .status,
      0);
  scratch.write("mine", "import sys\n");
  scratch.write("data/notes", "<!DOCTYPE html><title>posewire notes</title>");
  scratch.write("data/level", R"({"format":1,"kind":"level"})");
  scratch.write("data/table.json", R"({"legs": 4})");
  const std::string sums = "cksum mine data/* recording shard poses";
  const std::string before = run_in(scratch, sums).out;
  for (const char* command :
       {"check --json mine", "check --junit mine", "check --html mine", "check --markdown mine",
        "check --record mine", "check --write-known-failures mine", "check --json recording",
        "check --html data/notes", "check --json data/level", "$P replay recording --json mine",
        "$P report --json shard other-shard", "$P vectors generate data",
        "$P table full --json mine", "$P measure --json poses clip.bvh",
        "$P fit clip.bvh --within 9 --html mine", "$P $T --snapshots mine",
        "$P $T --entity 1 --clip mine", "$P live client ${T#*.pcap} --record mine"}) {
    const Ran ran = run_in(scratch, prepare + command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.errors, HasSubstr("--force")) << command;
  }
  EXPECT_EQ(run_in(scratch, sums).out, before);
  EXPECT_EQ(run_in(scratch, "check --force --json mine && grep conforms mine").status, 0);
}

TEST(UserFiles, EveryOutputOfThisAndEarlierReleasesIsReplaced) {
  const Scratch scratch;
  const std::string traffic = source_path("conformance/tests/data/traffic/session");
  const std::string all = fmt::format(
      "check --json 1 --junit 2 --html 3 --markdown 4 --record 5 --write-known-failures 6 && $P "
      "table full --json 7 && "
      "$P measure '{0}' --json 8 --html 9 && $P fit '{0}' --within 99 --time 0.1 --on-frames "
      "--json 10 --html 11 && "
      "$P trace '{1}.pcap' --registry '{1}.registry.txt' --entity 1 --json 12 --html 13 "
      "--snapshots 14 --clip 15 && "
      "$P vectors generate 16",
      wave_path(), traffic);
  const Ran twice = run_in(scratch, all + " && " + all);
  EXPECT_EQ(twice.status, 0) << twice.errors;
  for (const auto& release : fs::directory_iterator(source_path("conformance/tests/released"))) {
    const Ran ran = run_in(
        scratch, fmt::format("cp '{}'/* . && check --json report.json --record recording.jsonl "
                             "--write-known-failures known*.txt",
                             release.path().string()));
    EXPECT_EQ(ran.status, 0) << ran.errors;
  }
  scratch.write("by-hand", "\xEF\xBB\xBF# ours\r\n\r\nnar-3\r\n");
  EXPECT_EQ(run_in(scratch, "check --write-known-failures by-hand").status, 0);
}

TEST(UserFiles, AClosedPipeLeavesNoPartFile) {
  const Scratch scratch;
  const std::string traffic = source_path("conformance/tests/data/traffic/session");
  run_in(
      scratch,
      fmt::format(
          "$P trace '{0}.pcap' --registry '{0}.registry.txt' --snapshots - --json out | head -c 1",
          traffic));
  EXPECT_THAT(scratch.names(), ElementsAre("out"));
  EXPECT_THAT(read_file(scratch.path("out")), HasSubstr("Broken pipe"));
}

TEST(UserFiles, ARunThatCannotStartLeavesNoEarlierVerdict) {
  const Scratch scratch;
  const std::string reports = " --json json --junit junit --html html --markdown markdown ";
  for (const std::string& command : {"check" + reports + "--record recording -- ./missing",
                                     "check --known-failures missing" + reports + "-- $P serve",
                                     "replay missing" + reports, "report missing" + reports}) {
    ASSERT_EQ(run_in(scratch, "check --record recording" + reports).status, 0);
    const std::string recording = read_file(scratch.path("recording"));
    EXPECT_EQ(run_in(scratch, "$P " + command).status, 2);
    for (const char* name : {"json", "junit", "html", "markdown"})
      EXPECT_THAT(read_file(scratch.path(name)),
                  testing::AllOf(HasSubstr("COULD NOT RUN"), HasSubstr("missing"),
                                 Not(HasSubstr("CONFORMS"))));
    EXPECT_THAT(read_file(scratch.path("junit")), HasSubstr("<failure"));
    EXPECT_EQ(read_file(scratch.path("recording")), recording);
    EXPECT_EQ(run_in(scratch, "$P report json").status, 2);
  }
  EXPECT_EQ(run_in(scratch, "check --json json && $P trace capture --registry missing --json json")
                .status,
            2);
  EXPECT_THAT(read_file(scratch.path("json")),
              HasSubstr(R"("failed":true,"verdict":"could-not-run")"));
}

TEST(UserFiles, ACodecThatMeasuresNothingLeavesNoEarlierFigures) {
  const Scratch scratch;
  const std::string measure =
      fmt::format("$P measure '{}' --table full --json json --html html", wave_path());
  for (const auto& [codec, status, verdict] :
       {std::tuple("./missing", 2, "could-not-run"),
        std::tuple("$P serve --mutant needs-spare-bit", 1, "fails")}) {
    ASSERT_EQ(run_in(scratch, measure).status, 0);
    EXPECT_EQ(run_in(scratch, measure + " -- " + codec).status, status);
    EXPECT_THAT(read_file(scratch.path("json")),
                testing::AllOf(HasSubstr(verdict), Not(HasSubstr("tables"))));
    EXPECT_THAT(read_file(scratch.path("html")), HasSubstr("nothing measured"));
  }
  EXPECT_EQ(run_in(scratch, measure).status, 0);
}

TEST(UserFiles, ARewrittenFileKeepsItsMode) {
  const Scratch scratch;
  ASSERT_EQ(run_in(scratch, "touch report && chmod 600 report && check --json report").status, 0);
  EXPECT_THAT(read_file(scratch.path("report")), HasSubstr("conforms"));
  EXPECT_EQ(fs::status(scratch.path("report")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST(UserFiles, StandardStreamsAndPipesAreWrittenAndNeverReplaced) {
  const Scratch scratch;
  for (const char* command :
       {"check --json /dev/stdout | cat", "check --json /dev/stderr 2>&1 >/dev/null",
        "echo first >log && check --json /dev/stdout >>log && grep -q first log && tail -n +2 log",
        "mkfifo pipe && { cat pipe & check --json pipe >/dev/null; wait; } && test -p pipe"}) {
    const Ran ran = run_in(scratch, command);
    EXPECT_EQ(ran.status, 0) << command << ran.errors;
    EXPECT_EQ(read_json_report(TextFile::from_memory(command, ran.out)).total.failed, 0U);
  }
}

TEST(Runs, TheActionPutsEachVerdictOnTheJobsPage) {
  const Scratch scratch;
  const auto step = [&](const std::string& command) {
    return run_in(scratch,
                  fmt::format(
                      "RUNNER_TEMP=. GITHUB_STEP_SUMMARY=page GITHUB_OUTPUT=outputs "
                      "POSEWIRE_PROGRAM=$P "
                      "POSEWIRE_OPTIONS='--only IDN-5 --cases 1' POSEWIRE_COMMAND=\"{}\" bash '{}'",
                      command, source_path("scripts/action.sh")))
        .status;
  };
  EXPECT_EQ(step("'$P' serve"), 0);
  EXPECT_EQ(step("'$P' serve --mutant zero-id-kept"), 1);
  EXPECT_EQ(step("./missing"), 2);
  EXPECT_THAT(read_file(scratch.path("page")),
              ContainsRegex("posewire: CONFORMS.*### FAIL IDN-5.*COULD NOT RUN"));
  EXPECT_THAT(read_file(scratch.path("outputs")),
              ContainsRegex("verdict=conforms.*verdict=fails.*verdict=could-not-run"));
}

TEST(Runs, BeingStoppedIsNoTimeout) {
  const Scratch scratch;
  // As Ctrl-Z does, this stops posewire while it waits for a reply.
  scratch.write("slow.sh",
                "read -r hello; echo \"$hello\" | \"$1\" serve; read -r first\n"
                "kill -STOP $PPID; (sleep 3; kill -CONT $PPID) & sleep 3.2\n"
                "{ echo \"$first\"; cat; } | \"$1\" serve\n");
  const Ran ran = run_in(scratch, "$P check --only table --cases 1 --timeout 2 -- sh slow.sh $P");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
}

TEST(Runs, RunningOutOfMemoryIsCalledThat) {
  const Scratch scratch;
  if (run_in(scratch, "ulimit -v 150000 && $P --version").status != 0)
    GTEST_SKIP() << "a sanitiser needs more address space, and macOS has no such limit";
  std::string line = R"({"request":{"op":"unpack","packed":[0)";
  for (int i = 0; i < 7'000'000; ++i) line += ",0";
  scratch.write("recording", line + "]}}\n");
  const Ran ran = run_in(scratch, "ulimit -v 150000 && $P replay recording");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("out of memory"));
}

}  // namespace posewire::suite
