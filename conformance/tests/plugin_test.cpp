#include "adapter/adapter.hpp"
#include "helpers.hpp"
#include "run/sweeper.hpp"

namespace posewire::suite {
namespace {

Adapter faulty(const std::string& fault) {
  set_variable("FAULT", fault);
  return Adapter({{POSEWIRE_PROGRAM, "serve", "--plugin", plugin_path("faulty_codec")}});
}

}  // namespace

TEST(Plugin, TheCExampleConforms) {
  const Ran ran = run_posewire({"check", "--plugin", plugin_path("example_codec")});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.errors;
  EXPECT_THAT(ran.out, HasSubstr("CONFORMS at level exact: core, selection, receiver, sender"));
}

TEST(Plugin, AnOverReadOrOverrunCostsOneCaseAndNamesTheBuffer) {
  Adapter reader = faulty("over-read");
  EXPECT_THAT(reader.ask(op::Decode{{}, {1}}).error_output, HasSubstr("past the end of `record`"));
  EXPECT_TRUE(reader.ask(op::Decode{{}, {1, 2}}).ok());
  EXPECT_THAT(faulty("overrun").ask(op::Encode{{}, {}}).error_output,
              HasSubstr("past the end of `record`"));
  EXPECT_THAT(faulty("underrun").ask(op::Encode{{}, {}}).why,
              HasSubstr("wrote in front of `record`"));
}

TEST(Plugin, InputsAreReadOnly) {
  EXPECT_THAT(faulty("scribbles").ask(op::Decode{{}, {1}}).why,
              HasSubstr("changed `record`, which is read-only"));
}

TEST(SlowPlugin, TheCExampleConformsThroughOneHook) {
  const Ran ran = run_posewire({"check", "--role", "decoder", "--table", "uniform:7", "--cases",
                                "20", "--plugin", plugin_path("example_codec_hook")});
  EXPECT_THAT(ran.out, HasSubstr("CONFORMS at level exact as a decoder for the table uniform:7"))
      << ran.errors;
}

TEST(Plugin, OutputsStartDirty) {
  EXPECT_THAT(faulty("none").ask(op::Encode{{}, {}}).of<op::Encode>().bytes, ElementsAre(0xA7));
  EXPECT_THAT(faulty("leaves-pose").ask(op::Decode{{}, {}}).why, HasSubstr("left a count"));
  EXPECT_THAT(faulty("leaves-size").ask(op::Encode{{}, {}}).why,
              HasSubstr("did not set the output's `size`"));
}

TEST(Plugin, AnOutputThatIsTooLongGetsItsSizeAndTheLimit) {
  EXPECT_THAT(faulty("too-long").ask(op::Encode{{}, {}}).why, ContainsRegex("of 98.*is 97 bytes"));
}

TEST(Plugin, AStrangeStatusIsAnErrorAndPrintingIsHarmless) {
  EXPECT_EQ(faulty("bad-status").ask(op::Decode{{}, {}}).status, Status::error);
  Adapter printer = faulty("prints");
  EXPECT_TRUE(printer.ask(op::Decode{{}, {}}).ok());
  EXPECT_EQ(printer.finish(), std::nullopt);
}

TEST(Plugin, OneBuiltWithAnOlderHeaderOffersWhatThatHad) {
  EXPECT_THAT(faulty("older").hello().ops, ElementsAre("narrow", "encode", "sweep"));
}

TEST(Plugin, OneThatCannotBeLoadedSaysWhy) {
  EXPECT_THAT(error_of([] { faulty("version"); }), HasSubstr("abi_version is 99"));
  EXPECT_THAT(error_of([] { faulty("no-size"); }), HasSubstr("struct_size is 0"));
  EXPECT_THAT(error_of([] { faulty("null"); }), HasSubstr("returned NULL"));
  const Ran misspelt = run_posewire({"check", "--plugin", plugin_path("no_codec")});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.errors, HasSubstr("does not export posewire_codec_entry"));
  EXPECT_THAT(run_posewire({"check", "--plugin", "absent.so"}).errors,
              HasSubstr("cannot load the plugin"));
}

TEST(Plugin, TheHostsSweepFindsTheOneWrongInput) {
  Adapter adapter = faulty("none");
  Sweeper sweeper(adapter, 10);
  const JudgedCase trial =
      sweeper.bisect(sweeper.first_wrong_piece({Swept::narrow, 10, 0, Word{1} << 24}).value());
  EXPECT_EQ(trial.judgement.findings().at(0).message.where, "width 10, packed word 0x00BADA55");
}

}  // namespace posewire::suite
