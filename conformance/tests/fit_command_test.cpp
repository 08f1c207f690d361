// `posewire fit` as it is typed. The search itself is tested in fit_test.cpp.
#include "clip_helpers.hpp"
#include "platform/system.hpp"
#include "protocol/table_text.hpp"
#include "support/escape.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {

TEST(FitCommand, GivesACastOneTableThatMeasureAgreesWith) {
  const Scratch scratch;
  const std::string markup = kOnWindows ? "&b;" : "<b>";  // which a file's name may hold
  const std::string longer = scratch.write(
      markup + ".bvh", replaced(read_file(wave_path()), "OFFSET 28 0 0", "OFFSET 60 0 0"));
  const std::string other = source_path("conformance/tests/data/gltf/plain.gltf");
  const Ran ran =
      run_posewire({"fit", wave_path(), other, longer, "--unit", "cm", "--within", "3%", "--within",
                    "LeftHand=30mm", "--on-frames", "--json", "-", "--html", scratch.path("html")});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  JsonParser parser;
  const JsonValue fit = parser.parse(ran.out);
  const std::vector<JsonValue> cast = fit["characters"].items();
  ASSERT_EQ(cast.size(), 2U);
  EXPECT_THAT(cast[0]["files"].texts(), ElementsAre(wave_path(), longer));
  EXPECT_NEAR(cast[1]["within"].real(), 0.03 * 0.6, 1e-9);
  EXPECT_DOUBLE_EQ(fit["mean_bits"].real(),
                   (cast[0]["mean_bits"].real() + cast[1]["mean_bits"].real()) / 2);
  EXPECT_GT(cast[1]["sharing_bits"].real(), 0);
  for (const JsonValue& character : cast) {
    const Measurement measured = measured_with(
        ClipSet({.paths = character["files"].texts(), .joints = character["selection"].texts()}),
        {parse_table(fit["table"].text())});
    EXPECT_EQ(character["selection_indices"].int32s(), measured.motion.selection);
    EXPECT_EQ(character["mean_bits"].real(), measured.tables[0].bits.mean());
    EXPECT_NEAR(character["worst_distance"].real(),
                measured.tables[0].miss_with_others_at_rest.distance, 1e-9);
    EXPECT_LE(character["worst_distance"].real(), character["within"].real());
    if (kOnWindows) continue;
    const std::string command = replaced(character["measure_command"].text(), "posewire",
                                         shell_command({POSEWIRE_PROGRAM}));
    EXPECT_EQ(run_shell(command).status, 0) << command;
    EXPECT_EQ(run_shell(command + " --table uniform:4").status, 1);
  }
  EXPECT_THAT(ran.errors, ContainsRegex("best uniform.*NetworkBonePrecision.For.*sharing "
                                        "costs.*plain.gltf .Run. is fitted to one clip"));
  const std::string page = read_file(scratch.path("html"));
  for (const char* label : {"<polygon", "mean bits a frame", "uniform:6", "y, in cm"})
    EXPECT_THAT(page, HasSubstr(label));
  EXPECT_THAT(page, Not(HasSubstr(markup)));
}

TEST(FitCommand, SaysWhatFullReachesIfNoTableWillDo) {
  const Scratch scratch;
  const Ran ran = run_posewire(
      {"fit", wave_path(), "--within", "0.01", "--json", "-", "--html", scratch.path("html")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.errors, ContainsRegex("no table meets.*full +reaches 0.[0-9]+ units, at .*Hand"));
  EXPECT_THAT(ran.out, ContainsRegex(R"("table":null.*"impossible":true)"));
  EXPECT_THAT(read_file(scratch.path("html")), HasSubstr("received at full"));
}

TEST(FitCommand, RefusesABadQuestionWithTheCause) {
  const std::string wave = read_file(wave_path());
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{}, "give --within DISTANCE"},
      {{"Head=1"}, "give --within DISTANCE"},
      {{"1", "2"}, "give one plain DISTANCE"},
      {{"1", "Head=1", "head=2"}, "named twice"},
      {{"1", "Hed=1"}, "did you mean Head?"},
      {{"0"}, "a distance above 0"},
      {{"1,4"}, "a distance above 0"},
      {{"2cm"}, "as in --unit cm"},
      {{"2yd"}, "the units are"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { fitted(clips_of(wave), each.first); }), HasSubstr(each.second));
  EXPECT_THAT(error_of([] { fitted(clips_of("[[0,0,0,1]]"), {"1"}); }),
              HasSubstr("`parents` and `offsets`"));

  const Scratch scratch;
  const std::string clip = scratch.write("a.bvh", wave);
  EXPECT_EQ(run_posewire({"fit", wave_path(), clip, "--within", "3", "--html", clip}).status, 2);
  EXPECT_EQ(read_file(clip), wave);
}

}  // namespace posewire::suite
