#include "adapter/adapter.hpp"

#include <sstream>

#include "helpers.hpp"
#include "platform/system.hpp"
#include "report/reports.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

struct Misbehaviour {
  std::string how;
  std::string message;
  bool waits = false;
};

class Unruly : public ::testing::TestWithParam<Misbehaviour> {};

namespace {

constexpr std::size_t kTrigger = 13;

std::vector<std::string> unruly(const std::string& how, const std::string& argument = "") {
  return {POSEWIRE_PYTHON, source_path("conformance/tests/fixtures/unruly_adapter.py"), how,
          argument};
}

// Asks for the words 0, 1, 2 and so on, with all requests in flight.
std::vector<Reply> ask_words(Adapter& adapter, std::size_t count, std::size_t words_each = 1) {
  std::vector<Request> requests;
  for (Word word = 0; word < count; ++word)
    requests.emplace_back(op::Narrow{width_of(10), std::vector(words_each, word)});
  std::vector<Reply> replies;
  adapter.ask_each(requests, [&](std::size_t /*index*/, const Reply& reply) {
    replies.push_back(reply);
    return true;
  });
  return replies;
}

void expect_all_gone(const std::string& file_of_pids) {
  std::istringstream pids(read_file(file_of_pids));
  int seen = 0;
  for (int pid = 0; pids >> pid; ++seen)
    EXPECT_FALSE(is_running(pid)) << "process " << pid << " is left";
  EXPECT_EQ(seen, 3);
}

}  // namespace

TEST_P(Unruly, CostsOneCaseAndIsExplained) {
  Adapter adapter({unruly(GetParam().how), Seconds(GetParam().waits ? 1 : 30)});
  const std::vector<Reply> replies = ask_words(adapter, 30);
  ASSERT_EQ(replies.size(), 30U);
  for (Word word = 0; word < replies.size(); ++word) {
    if (word == kTrigger) continue;
    ASSERT_TRUE(replies[word].ok()) << replies[word].why;
    EXPECT_THAT(replies[word].of<op::Narrow>().narrowed, ElementsAre(word));
  }
  const Reply& reply = replies[kTrigger];
  EXPECT_THAT(reply.status, ::testing::AnyOf(Status::broken, Status::error));
  EXPECT_THAT(reply.why, HasSubstr(GetParam().message));
  EXPECT_EQ(printable(reply.why), reply.why);
  EXPECT_LE(reply.error_output.size(), 2048U);
  if (GetParam().how == "crashes" || GetParam().how == "hangs") {
    EXPECT_THAT(reply.error_output, HasSubstr("last words"));
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Unruly,
    ::testing::ValuesIn(std::vector<Misbehaviour>{
        {"crashes", kOnWindows ? "0xC0000005 (access violation)" : "crashed with signal 11"},
        {"buffers-then-crashes", "exited with status 3"},
        {"exits", "must answer every request"},
        {"closes-output", "closed its standard output"},
        {"logs", "send logs to standard error"},
        {"logs-json", "has no `id`"},
        {"writes-binary", "\\xff\\x00\\x1b"},
        {"endless-line", "longer than the limit of 64 MiB"},
        {"nests-deeply", "deeper than the limit of 64"},
        {"skips-ahead", "reply to every request, in order"},
        {"repeats-id", "reply twice"},
        {"wrong-type", "item 0 of `narrowed` must be an integer from 0 to 4294967295, but is -13"},
        {"repeats-key", "has the key `narrowed` twice"},
        {"reports-error", "oops"},
        {"hangs", "no reply in 1 s; does the adapter flush?", true},
        {"floods-output", "no reply in 1 s", true},
        {"floods-errors", "no reply in 1 s", true},
        {"omits-line-feed", "has no line feed", true}}),
    [](const auto& each) {
      std::string name = each.param.how;
      std::replace(name.begin(), name.end(), '-', '_');
      return name;
    });

TEST(Adapter, OneThatNeverAnswersHelloCannotBeRun) {
  const auto error_starting = [](const std::vector<std::string>& command) {
    return error_of([&] { Adapter({command, Seconds(1), Seconds(2)}); });
  };
  EXPECT_THAT(error_starting(unruly("never-flushes")), HasSubstr("does the adapter flush?"));
  EXPECT_THAT(error_starting(unruly("never-reads")), HasSubstr("not reading its standard input"));
  EXPECT_THAT(error_starting(unruly("protocol-2")), HasSubstr("speaks protocol 2"));
  EXPECT_THAT(error_starting({POSEWIRE_PYTHON, "-c", "import sys; sys.exit('no module')"}),
              ContainsRegex("exited with status 1.*\\| no module"));
  EXPECT_THAT(error_starting({"/no/such/adapter"}), HasSubstr("cannot start /no/such/adapter"));
  EXPECT_EQ(run_posewire({"check", "--", POSEWIRE_PYTHON, "-c", "pass"}).status, 2);
}

TEST(Adapter, OneThatIsNotExecutableIsToldSo) {
  EXPECT_THAT(run_posewire({"check", "--", source_path("LICENSE")}).errors,
              HasSubstr("make it executable"));
}

TEST(Adapter, NamesMayHaveSpacesAndAnyLetters) {
  const Scratch scratch;
  const std::string folder = scratch.path("my caf\xc3\xa9 \xe6\x97\xa5");
  const std::string plugin = folder + "/\xc3\xa5 codec" POSEWIRE_PLUGIN_SUFFIX;
  const std::string report = folder + "/\xd0\xb6 report.json";
  std::filesystem::create_directory(folder);
  std::filesystem::copy_file(plugin_path("example_codec"), plugin);
  const Ran ran = run_posewire({"check", "--only", "table", "--json", report, "--plugin", plugin});
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_TRUE(std::filesystem::exists(report));
  EXPECT_THAT(read_json_report(TextFile(report)).source, HasSubstr("\xc3\xa5 codec"));
}

TEST(Adapter, ARustPanicsMessageIsShownInSpiteOfItsBacktrace) {
  Adapter adapter({unruly("panics")});
  const Reply reply = ask_words(adapter, kTrigger + 1).at(kTrigger);
  EXPECT_EQ(reply.status, Status::broken);
  EXPECT_THAT(reply.error_output, HasSubstr("index out of bounds"));
}

TEST(Adapter, ASlowStartIsNotAHang) {
  EXPECT_TRUE(Adapter({unruly("starts-slowly"), Seconds(0.5)}).offers(Op("narrow")));
}

TEST(Adapter, TakesAByteOrderMarkCrlfAndBlankLines) {
  Adapter adapter({unruly("windows")});
  EXPECT_THAT(ask_words(adapter, 3)[2].of<op::Narrow>().narrowed, ElementsAre(2));
  EXPECT_EQ(adapter.finish(), std::nullopt);
}

TEST(Adapter, MoreThanThePipesHoldDoesNotDeadlock) {
  Adapter adapter({unruly("behaves")});
  EXPECT_EQ(ask_words(adapter, 12, 100'000).back().of<op::Narrow>().narrowed.size(), 100'000U);
}

TEST(Adapter, GivesUpOnOneThatAlwaysDies) {
  Adapter adapter({unruly("always-dies")});
  const std::vector<Reply> replies = ask_words(adapter, 100'000);
  EXPECT_EQ(replies[2].status, Status::broken);
  EXPECT_EQ(replies.back().status, Status::skipped);
}

TEST(Adapter, TheTimeAllowedGrowsWithTheRequest) {
  Adapter adapter({unruly("needs-time"), Seconds(1.5), Seconds(30)});
  const Reply reply = ask_words(adapter, 1, 1'000'000).back();  // 2 MB, and so 2 s
  EXPECT_TRUE(reply.ok()) << reply.why;
}

TEST(Adapter, HowItEndsIsTold) {
  Adapter crashing({unruly("crashes-at-the-end")});
  EXPECT_THAT(crashing.finish().value_or(""),
              HasSubstr("after its last reply the adapter crashed"));
  Adapter leaking({unruly("reports-a-leak")});
  EXPECT_EQ(leaking.finish(), std::nullopt);
  EXPECT_THAT(leaking.notes(),
              ElementsAre(::testing::AllOf(HasSubstr("status 23"), HasSubstr("8 bytes leaked"))));
}

TEST(Adapter, AMisspeltOperationIsToldTheNearest) {
  EXPECT_THAT(Adapter({unruly("misspells")}).notes(),
              ElementsAre(HasSubstr("did you mean receive?")));
}

TEST(Adapter, ACrashThatNeedsEarlierRequestsIsSaidTo) {
  Adapter adapter({unruly("tires")});
  const std::vector<Reply> replies = ask_words(adapter, 6);
  EXPECT_THAT(replies[4].why, HasSubstr("depends on earlier ones"));
}

TEST(Adapter, OneThatClosesItsInputIsNoticed) {
  Adapter adapter({unruly("closes-input")});
  EXPECT_THAT(ask_words(adapter, 1, 100'000)[0].why, HasSubstr("closed its standard input"));
}

TEST(Adapter, ASecondReplyIsNoticedEvenAtTheEnd) {
  Adapter adapter({unruly("replies-twice")});
  EXPECT_THAT(ask_words(adapter, kTrigger + 2).back().why, HasSubstr("reply twice"));
  ask_words(adapter, kTrigger + 1);
  EXPECT_THAT(adapter.finish().value_or(""), HasSubstr("after its last reply"));
}

TEST(Adapter, LeavesNoProcessBehind) {
  const Scratch scratch;
  {
    Adapter adapter({unruly("exits-leaving-children", scratch.path("pids"))});
    EXPECT_THAT(ask_words(adapter, kTrigger + 1).back().why, HasSubstr("exited with status 4"));
  }
  expect_all_gone(scratch.path("pids"));
  {
    Adapter adapter({unruly("hangs-with-children", scratch.path("more pids")), Seconds(2)});
    EXPECT_TRUE(ask_words(adapter, 1).back().timed_out);
  }
  expect_all_gone(scratch.path("more pids"));
}

TEST(Adapter, CtrlCWritesTheReportsMarkedIncomplete) {
  const Scratch scratch;
  const std::string pids = scratch.path("pids");
  const Ran ran =
      run_shell(shell_command({POSEWIRE_PROGRAM, "check", "--timeout", "600", "--json",
                               scratch.path("json"), "--junit", scratch.path("xml"),
                               "--write-known-failures", scratch.write("known", "NAR-3\n"), "--"}) +
                ' ' + shell_command(unruly("hangs-with-children", pids)) + " & until [ -s " + pids +
                " ]; do sleep 0.05; done; kill -INT $!; wait $!");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, HasSubstr("INCOMPLETE: interrupted"));
  EXPECT_THAT(ran.out, Not(HasSubstr("\x1b")));
  EXPECT_TRUE(read_json_report(TextFile(scratch.path("json"))).interrupted);
  EXPECT_THAT(read_file(scratch.path("xml")), HasSubstr("<failure message=\"INCOMPLETE"));
  EXPECT_EQ(read_file(scratch.path("known")), "NAR-3\n");
  expect_all_gone(pids);
}

TEST(Adapter, AChildThatTheShellGaveUsIsNotOursToEnd) {
  const std::string check = shell_command(
      {POSEWIRE_PROGRAM, "check", "--only", "table", "--", POSEWIRE_PROGRAM, "serve"});
  EXPECT_THAT(run_shell("(exec " + check + " > >(cat)) | cat").out, HasSubstr("CONFORMS"));
}

}  // namespace posewire::suite
