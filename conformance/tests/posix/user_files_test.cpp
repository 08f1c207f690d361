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

TEST(UserFiles, ARewrittenFileKeepsItsMode) {
  const Scratch scratch;
  ASSERT_EQ(run_in(scratch, "echo old >report && chmod 600 report && check --json report").status,
            0);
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
  if (run_in(scratch, "ulimit -v 150000; $P --version").status != 0)
    GTEST_SKIP() << "a sanitiser needs more address space";
  std::string line = R"({"request":{"op":"unpack","packed":[0)";
  for (int i = 0; i < 7'000'000; ++i) line += ",0";
  scratch.write("recording", line + "]}}\n");
  const Ran ran = run_in(scratch, "ulimit -v 150000; $P replay recording");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.errors, HasSubstr("out of memory"));
}

}  // namespace posewire::suite
