#include "helpers.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

TEST(SlowKits, ThePythonExampleConforms) {
  const Ran ran = run_posewire({"check", "--", POSEWIRE_PYTHON, "-B",
                                source_path("conformance/kits/python/example_adapter.py")});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(ran.out, HasSubstr("CONFORMS at level exact: core, selection, receiver, sender"));
}

TEST(Kits, AStarterRunsAtOnceWithEverythingStillToDo) {
  for (const std::string language : {"python", "c"}) {
    const Scratch scratch;
    const std::string folder = scratch.path("my port");
    const Ran init = run_posewire({"init", language, folder});
    ASSERT_EQ(init.status, 0);
    const std::string printed_command(split(init.out, "\n").back());
    const Ran ran =
        run_shell("PATH=" + shell_command({std::filesystem::path(POSEWIRE_PROGRAM).parent_path()}) +
                  ":$PATH; " + printed_command);
    EXPECT_EQ(ran.status, 1) << ran.errors;
    EXPECT_THAT(ran.out, HasSubstr("still to do: pack, unpack"));
    EXPECT_THAT(run_posewire({"init", language, folder}).errors, HasSubstr("is there already"));
  }
}

}  // namespace posewire::suite
