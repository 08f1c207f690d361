#include "starter/kits.hpp"

#include "helpers.hpp"
#include "starter/starter.hpp"
#include "support/escape.hpp"

namespace posewire::suite {

TEST(SlowKits, ThePythonExampleConforms) {
  const Ran ran = run_posewire({"check", "--", POSEWIRE_PYTHON, "-B",
                                source_path("conformance/kits/python/example_adapter.py")});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(ran.out, HasSubstr("CONFORMS at level exact: core, selection, receiver, sender"));
  EXPECT_THAT(ran.out, Not(HasSubstr("RCV-12")));
}

TEST(Kits, AStarterRunsAtOnceWithEverythingStillToDo) {
  for (const std::string language : {"python", "c"}) {
    const Scratch scratch;
    const std::string folder = scratch.path("my port");
    const Ran init = run_posewire({"init", language, folder});
    ASSERT_EQ(init.status, 0);
    const std::string printed_command(split(init.out, "\n").back());
    const Ran ran = run_shell(
        "PATH=" + shell_command({std::filesystem::path(POSEWIRE_PROGRAM).parent_path().string()}) +
        ":$PATH; " + printed_command);
    EXPECT_EQ(ran.status, 1) << ran.errors;
    EXPECT_THAT(ran.out, HasSubstr("still to do: pack, unpack"));
    EXPECT_THAT(run_posewire({"init", language, folder}).errors, HasSubstr("is there already"));
  }
}

// scripts/kits.sh builds and checks each of these.
TEST(Kits, EveryProjectHasItsFilesAndAReadmeWithItsCommands) {
  for (const Kit& kit : kits()) {
    for (const Project project : {Project::starter, Project::example}) {
      const Scratch scratch;
      write_project(std::string(kit.language), project, scratch.path());
      const ProjectLayout& layout = project == Project::starter ? kit.starter : kit.example;
      for (const auto& placements : {kit.shared, layout.files}) {
        for (const Placement& placement : placements)
          EXPECT_TRUE(std::filesystem::exists(scratch.path(std::string(placement.to))))
              << placement.to;
      }
      EXPECT_THAT(read_file(scratch.path(std::string(layout.main_file))), Not(IsEmpty()));
      const std::string readme = read_file(scratch.path("README.md"));
      for (const std::string_view command : kit.commands) EXPECT_THAT(readme, HasSubstr(command));
    }
  }
}

TEST(Kits, ARoleReachesEveryCommand) {
  for (const Kit& kit : kits()) {
    for (const auto& [project, role, check] :
         {std::tuple(Project::starter, Role::decoder, " check --role decoder --table full --"),
          std::tuple(Project::starter, Role::encoder, " check --role encoder --"),
          std::tuple(Project::example, Role::decoder, " check --role decoder --")}) {
      const Scratch scratch;
      EXPECT_THAT(write_project(std::string(kit.language), project, scratch.path(), role),
                  HasSubstr(check));
      EXPECT_THAT(read_file(scratch.path("README.md")), HasSubstr(check));
      if (kit.language == "c") {
        EXPECT_THAT(read_file(scratch.path("Makefile")), HasSubstr(check));
      }
    }
  }
}

TEST(Kits, OnlyADecodersStarterHasOneHook) {
  const Scratch scratch;
  EXPECT_EQ(run_posewire({"init", "python", scratch.path("a"), "--role", "Decoder"}).status, 0);
  EXPECT_THAT(read_file(scratch.path("a/adapter.py")), Not(HasSubstr("def pack")));
  EXPECT_EQ(run_posewire({"init", "python", "--role", "ENCODER", scratch.path("b")}).status, 0);
  EXPECT_THAT(read_file(scratch.path("b/adapter.py")), HasSubstr("def pack"));
  EXPECT_THAT(run_posewire({"init", "python", "--role", "client", scratch.path("c")}).errors,
              HasSubstr("decoder, encoder or both"));
}

TEST(Kits, InitKeepsAProjectsOwnReadme) {
  const Scratch scratch;
  scratch.write("README.md", "mine");
  EXPECT_EQ(run_posewire({"init", "Python", "--example", scratch.path()}).status, 0);
  EXPECT_EQ(read_file(scratch.path("README.md")), "mine");
  EXPECT_THAT(read_file(scratch.path("README.posewire.md")), HasSubstr("An example"));
}

TEST(Kits, InitWritesNothingIfOneFileIsThere) {
  const Scratch scratch;
  scratch.write("tsconfig.json", "{}");
  EXPECT_THAT(error_of([&] { write_project("typescript", Project::starter, scratch.path()); }),
              HasSubstr("tsconfig.json is there already"));
  EXPECT_THAT(scratch.names(), ElementsAre("tsconfig.json"));
}

TEST(Kits, AnUnknownLanguageIsToldTheKnownOnes) {
  const Scratch scratch;
  EXPECT_THAT(error_of([&] { write_project("go", Project::starter, scratch.path()); }),
              HasSubstr("choose c, csharp, python, rust or typescript"));
}

}  // namespace posewire::suite
