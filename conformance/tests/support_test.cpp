#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "helpers.hpp"
#include "support/escape.hpp"
#include "support/json_reader.hpp"
#include "support/json_writer.hpp"
#include "support/output_file.hpp"
#include "support/powershell.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {

TEST(Escape, APrintedCommandGivesTheShellBackTheSameWords) {
  for (const std::string word : {"plain", "", "two words", "it's", "$(rm) `x` *", "a=b",
                                 "line\nfeed\x1b[0m'\\", "\xff", "caf\xc3\xa9"}) {
    const std::string command = shell_command({"printf", "%s", word});
    EXPECT_EQ(printable(command), command);
    EXPECT_EQ(run_shell(command).out, word);
  }
}

TEST(Escape, PowerShellGetsItsOwnQuoting) {
  EXPECT_EQ(powershell_command({"posewire", "--seed", "1", "--", ".\\out\\a.exe"}),
            "posewire --seed 1 -- .\\out\\a.exe");
  EXPECT_EQ(powershell_command({"C:\\my port\\a.exe", "", "it's", "$x", "a,b", "@x", "-Da.b"}),
            "& 'C:\\my port\\a.exe' '' 'it''s' '$x' 'a,b' '@x' '-Da.b'");
  EXPECT_EQ(powershell_command({"it\xe2\x80\x99s"}), "'it\xe2\x80\x99\xe2\x80\x99s'");
  EXPECT_EQ(powershell_command({"$a\n\"`"}), "\"`$a$([char]0xa)`\"``\"");
}

TEST(Escape, PowerShellItselfGivesBackTheSameWords) {
  const char* const powershell = std::getenv("POSEWIRE_POWERSHELL");
  if (powershell == nullptr) GTEST_SKIP() << "set POSEWIRE_POWERSHELL to pwsh, as .ci/run does";
  const Scratch scratch;
  std::vector<std::string> command = {
      POSEWIRE_PYTHON, scratch.write("my echo.py",
                                     "import sys\n"
                                     "sys.stdout.buffer.write('|'.join(sys.argv[1:]).encode())")};
  const std::vector<std::string> words = {"--seed",     "007",
                                          "0x10",       "1kb",
                                          "1.10",       "1/4",
                                          "--",         "",
                                          "it's",       "it\xe2\x80\x99s",
                                          "$x `y`",     "a,b",
                                          "@x",         "-Da.b",
                                          "--a=b",      "a \"b\"",
                                          "*",          "~",
                                          "#",          "a;b&c",
                                          "tail \\",    "line\nfeed\x1b$(x)",
                                          "caf\xc3\xa9"};
  command.insert(command.end(), words.begin(), words.end());
  const std::string script = scratch.write("again.ps1", powershell_command(command));
  const Ran ran = run_program({powershell, "-NoProfile", "-File", script});
  EXPECT_EQ(ran.out, join(words, "|")) << ran.errors;
}

RC_GTEST_PROP(Escape, AnyBytesBecomePlainText, (const std::string& bytes)) {
  const std::string text = printable(bytes);
  RC_ASSERT(printable(text) == text);
  RC_ASSERT(std::none_of(text.begin(), text.end(), [](char c) { return c >= 0 && c < 0x20; }));
}

RC_GTEST_PROP(Json, AnyTextIsWrittenAsAsciiAndReadsBack, (const std::vector<Word>& numbers)) {
  std::string text;
  for (const Word number : numbers)
    append_utf8(text, number % 2 == 0 ? number % 0xD800 : 0xE000 + number % 0x102000);
  std::string json;
  JsonWriter(json).value(text);
  RC_ASSERT(std::all_of(json.begin(), json.end(), [](char c) { return c >= 0x20 && c < 0x7F; }));
  RC_ASSERT(JsonParser().parse(json).text() == text);
}

TEST(Json, AWholeNumberMayHaveAPointAndNullMeansAbsent) {
  JsonParser parser;
  EXPECT_EQ(parser.parse("8.0").word(), 8U);
  EXPECT_THAT(error_of([&] { parser.parse("8.5").word(); }), HasSubstr("must be an integer"));
  EXPECT_FALSE(parser.parse(R"({"error":null})").find("error"));
}

TEST(OutputFile, LeavesTheOldFileUntilItIsCommitted) {
  const Scratch scratch;
  const std::string path = scratch.write("report", "old");
  OutputFile(path).write("half");
  EXPECT_EQ(read_file(path), "old");
  write_file(path, "new\r\n\n\x1a");
  EXPECT_EQ(read_file(path), "new\r\n\n\x1a");
  EXPECT_THAT(scratch.names(), ElementsAre("report"));
}

TEST(OutputFile, WritesThroughALink) {
  const Scratch scratch;
  const std::string path = scratch.write("report", "old");
  std::filesystem::create_symlink(path, scratch.path("link"));
  write_file(scratch.path("link"), "new");
  EXPECT_EQ(read_file(path), "new");
  EXPECT_THAT(scratch.names(), ElementsAre("link", "report"));
}

TEST(OutputFile, AFullDiskIsAnError) {
  EXPECT_THAT(error_of([] { write_file("/dev/full", "x"); }), HasSubstr("cannot write /dev/full"));
}

TEST(TextFile, RefusesAnEndlessLine) {
  EXPECT_THAT(error_of([] { TextFile("/dev/zero").next_line(); }),
              HasSubstr("/dev/zero:1: a line is longer than the limit"));
}

TEST(TextFile, RefusesAFolder) {
  EXPECT_THAT(error_of([] { TextFile("/").next_line(); }), HasSubstr("cannot read /"));
}

}  // namespace posewire::suite
