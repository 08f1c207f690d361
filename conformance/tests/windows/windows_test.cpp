#include "helpers.hpp"
#include "support/output_file.hpp"

namespace posewire::suite {
namespace {

const std::vector<std::string> kAwkwardWords = {
    "two words", "",        "a&b", "a|b>c",   "!PATH!",
    "(^)",       "x=1,2;3", "*",   "tail \\", "caf\xc3\xa9 \xe6\x97\xa5 \xf0\x9f\x8e\xae"};

// Runs a program that prints each of its arguments on a line.
void expect_words_arrive(std::vector<std::string> command, const std::vector<std::string>& words) {
  std::string expected;
  for (const std::string& word : words) expected += word + '\n';
  command.insert(command.end(), words.begin(), words.end());
  const Ran ran = run_program(command);
  EXPECT_EQ(ran.out, expected) << ran.errors;
}

std::string write_echo(const Scratch& scratch) {
  return scratch.write("echo.py",
                       "import sys\n"
                       "for word in sys.argv[1:]: sys.stdout.buffer.write(word.encode() + b'\\n')");
}

std::string write_npx(const Scratch& scratch) {
  write_echo(scratch);
  const std::string python = std::filesystem::path(POSEWIRE_PYTHON).make_preferred().string();
  std::filesystem::create_directory(scratch.path("my tools"));
  scratch.write("my tools/npx", "#!/bin/sh\n");
  // Nothing in it turns the echo off.
  return scratch.write("my tools/npx.cmd",
                       ":: as npm writes\r\n\"" + python + "\" \"%~dp0..\\echo.py\" %*\r\n");
}

}  // namespace

TEST(Windows, AProgramGetsItsWordsUnchanged) {
  const Scratch scratch;
  expect_words_arrive({POSEWIRE_PYTHON, write_echo(scratch)}, kAwkwardWords);
  expect_words_arrive({POSEWIRE_PYTHON, write_echo(scratch)},
                      {"\"", "a\\\"b \\\\", "line\nfeed", "%PATH%"});
}

TEST(Windows, ABatchFileIsFoundOnThePathAndItsWordsStayText) {
  const Scratch scratch;
  write_npx(scratch);
  const std::string path = std::getenv("PATH");
  set_variable("PATH", scratch.path("my tools") + ';' + path);
  for (const std::string& word : kAwkwardWords) expect_words_arrive({"npx"}, {word, "next"});
  expect_words_arrive({"NPX.CMD"}, {"\"&echo injected&\""});
  std::filesystem::copy(scratch.path("my tools/npx.cmd"), scratch.path("my tools/start up.bat"));
  expect_words_arrive({"start up"}, kAwkwardWords);
  EXPECT_THAT(run_posewire({"check", "--", "npx", "one\necho two"}).errors,
              HasSubstr("cannot be given a line break"));
  set_variable("PATH", path);
}

TEST(Windows, ABatchFileGetsPercentSignsAsText) {
  if (std::getenv("WINECONFIGDIR") != nullptr)
    GTEST_SKIP() << "Wine's cmd expands a line twice, and drops a lone %";
  const Scratch scratch;
  expect_words_arrive({write_npx(scratch)}, {"%PATH%", "100%"});
}

TEST(Windows, OneFileInTwoLetterCasesIsNotTwoOutputs) {
  const Scratch scratch;
  EXPECT_THAT(run_posewire(check_of_mutant("no-midpoint", {"--json", scratch.path("Report"),
                                                           "--html", scratch.path("REPORT")}))
                  .errors,
              HasSubstr("is named for two outputs"));
}

TEST(Windows, NulIsWrittenAndNotReplaced) {
  EXPECT_EQ(error_of([] { write_file("NUL", "x"); }), "");
}

TEST(Windows, AScriptWithoutItsInterpreterCannotBeStarted) {
  const Scratch scratch;
  EXPECT_THAT(run_posewire({"check", "--", write_echo(scratch)}).errors, HasSubstr("cannot start"));
}

}  // namespace posewire::suite
