#include <cmath>
#include <numbers>

#include "clip_helpers.hpp"
#include "support/json_reader.hpp"

namespace posewire::suite {
namespace {

const std::string kArm = R"(HIERARCHY
ROOT rig:Upper Arm
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:Hand
  {
    OFFSET 10 0 0
    CHANNELS 2 Xrotation Zrotation
    End Site
    {
      OFFSET 5 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 0 0 90 90 0 90 90
0 0 0 90 90 0 90 90
1 2 3 0 0 0 0 60
)";

Measurement measured(const std::string& text, const std::vector<std::string>& joints = {}) {
  return measured_with(clips_of(text, joints), {*Table::Uniform(4)});
}

std::string with_all(std::string text, const std::string& old_text, const std::string& new_text) {
  for (std::size_t at = text.find(old_text); at != std::string::npos;
       at = text.find(old_text, at + new_text.size())) {
    text.replace(at, old_text.size(), new_text);
  }
  return text;
}

}  // namespace

TEST(Bvh, MultipliesChannelsInTheOrderListed) {
  Frame frame;
  ASSERT_TRUE(clip_of(kArm)->next(frame));
  EXPECT_LT(degrees_between(frame.rotations[0], {0.5, 0.5, 0.5, 0.5}), 1e-6);   // z, then x
  EXPECT_LT(degrees_between(frame.rotations[1], {0.5, -0.5, 0.5, 0.5}), 1e-6);  // x, then z
}

TEST(Bvh, LoadsAsItIsReallySaved) {
  const std::string clean = measurement_json(measured(kArm));
  std::string utf16 = "\xFF\xFE";
  for (const char c : kArm) utf16 += {c, '\0'};
  for (const std::string& text :
       {with_all(kArm, "\n", "\r\n"), with_all(kArm, "\n", "\r"), with_all(kArm, "\n", " \n\n"),
        "\xEF\xBB\xBF" + kArm, utf16, kArm.substr(0, kArm.size() - 1),
        with_all(kArm, "0 0", "0\t0"), with_all(kArm, " ", "\u00A0"),
        with_all(kArm, "90", "+9.0E+01"), with_all(kArm, "\n  {", "{"),
        with_all(kArm, "Frame Time: 0.5", "frame time : 0,5"),
        with_all(kArm, "CHANNELS 2 Xrotation", "channels 2 XROTATION")}) {
    EXPECT_EQ(measurement_json(measured(text)), clean) << text;
  }
}

TEST(Bvh, ADamagedFileGetsItsLineAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"OFFSET 10 0 0", "OFFSET 10 0 zero", "clip:8: expected a number"},
      {"2 Xrotation", "2 Wrotation", "clip:9: expected a channel"},
      {"  }\n}", "}",
       "clip:15: expected OFFSET, CHANNELS, JOINT, End Site or the } of \"rig:Upper Arm\""},
      {" 0 60", " 60", "clip:21: frame 3 has 7 values, but the joints have 8 channels"},
      {" 60", " nan", "clip:21: expected a number"},
      {"Frames: 3", "Frames: 4", "ends after 3 of the 4 frames"},
      {"Frames: 3", "Frames: 99999999999", "the limit of 10,000,000"},
      {"Time: 0.5", "Time: 0", "clip:18: the frame time"},
      {"HIERARCHY", "glTF", "clip:1: expected HIERARCHY"}};
  for (const auto& each : cases)
    EXPECT_THAT(error_of([&] { measured(replaced(kArm, each[0], each[1])); }), HasSubstr(each[2]));

  std::string deep = "HIERARCHY ROOT r {";
  std::string wide = deep;
  for (std::size_t i = 0; i < kMaxJoints; ++i) {
    deep += " JOINT j {";
    wide += " JOINT j { }";
  }
  EXPECT_THAT(error_of([&] { clip_of(deep); }), HasSubstr("deeper than the limit of 512"));
  EXPECT_THAT(error_of([&] { clip_of(wide); }), HasSubstr("more joints than the limit of 4,096"));
}

TEST(Bvh, FramesBeyondTheAnnouncedNumberAreReadWithAWarning) {
  const Scratch scratch;
  for (const std::string rate : {"2", "4"}) {
    const auto run = [&](const std::string& frames) {
      return run_posewire(
          {"measure", "--rate", rate, scratch.write("a.bvh", replaced(kArm, "Frames: 3", frames))});
    };
    const Ran clean = run("Frames: 3");
    EXPECT_THAT(clean.errors, IsEmpty());
    for (const std::string announced : {"2", "0"}) {
      const Ran ran = run("Frames: " + announced);
      EXPECT_EQ(ran.status, 0);
      EXPECT_EQ(ran.out, clean.out);
      EXPECT_THAT(ran.errors, ContainsRegex("warning: .*has 3 frames.*announces " + announced));
    }
  }
  const std::string none = replaced(kArm.substr(0, kArm.find("0 0 0 90")), "s: 3", "s: 0");
  EXPECT_THAT(error_of([&] { measured(none); }), HasSubstr("there is no frame"));
}

TEST(Measure, CountsTheFirstFrameWholeAndThenTheShorterForm) {
  const TableCost cost = measured(kArm).tables[0];
  EXPECT_DOUBLE_EQ(cost.bits.mean(), (344 + 25 + 25 + 2 * 14) / 3.0);
  EXPECT_EQ(cost.bits.worst(), 344);
  EXPECT_EQ(cost.still.mean(), 0.5);
}

TEST(Measure, TheEndOfAChainMissesByTheChordOfItsError) {
  const std::string rest =
      R"({"joints":["root","tip"],"parents":[-1,0],"offsets":[[0,0,0],[1,-1,0]]})"
      "\n[[0,0,0,1],[0,0,0,1]]\n";
  const Measurement measurement = measured(rest, {"root"});
  ASSERT_THAT(measurement.ends, ElementsAre("tip"));
  // The identity comes back turned about (1, 1, 1), which is at right angles to the bone.
  const double half_angle = measurement.tables[0].error.mean() * std::numbers::pi / 360;
  EXPECT_NEAR(measurement.tables[0].miss_by_end[0].mean(), 2 * std::sqrt(2) * std::sin(half_angle),
              1e-6);
}

TEST(Measure, SelectsJointsByName) {
  EXPECT_THAT(measured(kArm, {"hand", "rig:Upper Arm"}).motion.slots,
              ElementsAre("rig:Hand", "rig:Upper Arm"));
  EXPECT_THAT(error_of([] { measured(kArm, {"rig:Hnd"}); }), HasSubstr("did you mean rig:Hand?"));
  EXPECT_THAT(error_of([] { measured(kArm, {"hand", "Hand"}); }), HasSubstr("named twice"));
}

TEST(Measure, SelectsByPatternAndExclusion) {
  const std::string rig =
      R"({"joints":["r:Hip","r:LeftLeg","r:LegIK","r:LeftFoot","a,b","a,b"],"parents":[-1,0,0,1,0,4]})"
      "\n[[0,0,0,1],[0,0,0,1],[0,0,0,1],[0,0,0,1],[0,0,0,1],[0,0,0,1]]";
  const auto chosen = [&](const std::vector<std::string>& values) {
    return clips_of(rig, values).facts().selection;
  };
  EXPECT_THAT(chosen({"engine"}), ElementsAre(0, 1, 2, 4, 3, 5));
  EXPECT_THAT(chosen({"leftfoot,Le*,!*IK"}), ElementsAre(3, 1));
  EXPECT_THAT(chosen({"!Le*", "!a?b*"}), ElementsAre(0));
  EXPECT_THAT(chosen({"a,b#2", "a,b"}), ElementsAre(5, 4));
  EXPECT_THAT(error_of([&] { chosen({"Arm*"}); }), HasSubstr("has no joint"));
  EXPECT_THAT(error_of([&] { chosen({"!*"}); }), HasSubstr("no joint to send"));
}

TEST(Measure, ResamplesBetweenFrames) {
  const std::unique_ptr<Clip> clip =
      resampled(clip_of("{\"rate\":1}\n[[0,0,0,1]]\n[[0,0,-1,0]]\n"), 4);
  std::vector<double> angles;
  for (Frame frame; clip->next(frame);)
    angles.push_back(std::round(degrees_between(frame.rotations[0], {0, 0, 0, 1})));
  EXPECT_THAT(angles, ElementsAre(0, 45, 90, 135, 180));
}

TEST(JsonLinesClip, TakesArraysAndObjectsAndNamesABadLine) {
  EXPECT_EQ(measurement_json(measured(R"({"rotations":[{"x":0.6,"y":0,"z":0,"w":0.8}],"time":0})")),
            measurement_json(measured("[[0.6,0,0,0.8]]")));
  EXPECT_THAT(error_of([] { measured("[[0,0,0,1]]\n[[0,0,0,1],[0,0,0,1]]"); }),
              HasSubstr("clip:2: this list has 2 items, but the clip has 1 joint"));
  EXPECT_THAT(error_of([] { measured("[[0,0,0,1065353216]]"); }), HasSubstr("not bit patterns"));
  EXPECT_THAT(error_of([] { measured("{\"rate\":30}"); }), HasSubstr("there is no frame"));
}

TEST(JsonLinesClip, TakesKeysInAnyLetterCase) {
  EXPECT_EQ(measurement_json(measured(R"([{"X":0,"Y":0,"Z":0,"W":1}])")),
            measurement_json(measured("[[0,0,0,1]]")));
  const std::string dotnet =
      R"({"Rate":5,"Joints":["a","b"],"Parents":[-1,0],"Offsets":[[0,0,0],{"X":1,"Y":2,"Z":3}]})"
      "\n"
      R"({"Rotations":[{"X":0.6,"Y":0,"Z":0,"W":0.8,"IsIdentity":false},[0,0,0,1]]})";
  EXPECT_EQ(measurement_json(measured(dotnet)), measurement_json(measured(lower(dotnet))));
  EXPECT_EQ(clip_of(dotnet)->rate(), 5);
  EXPECT_THAT(error_of([] { measured(R"([{"X":0,"Y":0,"Z":0}])"); }), HasSubstr("`w` is missing"));
}

TEST(Measure, AnInnerJointCanBeFurtherOffThanTheEnd) {
  const std::string folded =
      R"({"joints":["root","elbow","tip"],"parents":[-1,0,1],"offsets":[[0,0,0],[4,-4,0],[-3,3,0]]})"
      "\n[[0,0,0,1],[0,0,0,1],[0,0,0,1]]\n";
  const TableCost cost = measured(folded, {"root"}).tables[0];
  EXPECT_EQ(cost.miss.joint, "elbow");
  EXPECT_NEAR(cost.miss.distance, 4 * cost.miss_by_end.at(0).worst(), 1e-9);
}

TEST(Measure, AJointThatIsLeftOutIsNamedAndHeldAtRest) {
  const Measurement measurement = measured_with(clips_of(kArm, {"Upper Arm"}), {Table()});
  EXPECT_THAT(measurement.motion.left_out, ElementsAre("rig:Hand"));
  EXPECT_THAT(measurement_text(measurement), HasSubstr("left out of the selection: rig:Hand"));
  EXPECT_LT(measurement.tables[0].miss.distance, 0.05);
  // At worst the hand, which is 5 long, points at right angles to its rest.
  EXPECT_NEAR(measurement.tables[0].miss_with_others_at_rest.distance, 5 * std::sqrt(2), 0.05);

  const std::string bent = R"("parents":[-1,0,1],"offsets":[[0,0,0],[1,0,0],[1,0,0]]})"
                           "\n[[0,0,0,1],[0,0,1,0],[0,0,0,1]]";
  const auto at_rest = [](const std::string& text) {
    const Measurement still = measured_with(clips_of(text, {"0"}), {Table()});
    EXPECT_THAT(still.motion.left_out, IsEmpty());
    return still.tables[0].miss_with_others_at_rest.distance;
  };
  EXPECT_NEAR(at_rest('{' + bent), 0, 0.01);
  EXPECT_NEAR(at_rest(R"({"rest":[[0,0,0,1],[0,0,0,1],[0,0,0,1]],)" + bent), 2, 0.01);
}

TEST(Measure, NamesTheRestingJointsThatFlickerAndTheirCost) {
  std::string text = R"({"joints":["noisy","drifting","swinging","off the edge"]})";
  for (int frame = 0; frame < 20; ++frame) {
    const double sign = frame % 2 == 0 ? 1 : -1;
    text += fmt::format("\n[[{},0,0,1],[{},0,0,1],[{},0,0,1],[{},0,0,1]]", 1e-7 * sign,
                        0.001 * frame, 0.1 * sign, 0.0007 + 1e-7 * sign);
  }
  const Measurement measurement = measured_with(clips_of(text), {Table(), *Table::Uniform(4)});
  EXPECT_THAT(measurement.tables[0].flicker_bits_by_slot, ElementsAre(32 * 19 / 20.0, 0, 0, 0));
  EXPECT_THAT(measurement.tables[1].flicker_bits_by_slot, ElementsAre(14 * 19 / 20.0, 0, 0, 0));
  EXPECT_THAT(measurement_text(measurement), ContainsRegex("flickers.*noisy +30.40 +13.30\n\n"));
}

TEST(Mesh, PruningMissesNoVertex) {
  const std::unique_ptr<Timeline> clip = resampled(clip_of(read_file(wave_path())), 30);
  const Skeleton& skeleton = clip->skeleton();
  MeshParts parts = stand_in_for(skeleton);
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    const int joint = random.below(skeleton.joints.size() - 1);
    const double weight = 0.75 + 0.25 * random.signed_unit();
    Vertex& vertex =
        parts.vertices.emplace_back(Vertex{{}, {{joint, weight}, {joint + 1, 1 - weight}}});
    for (int axis = 0; axis < 3; ++axis) vertex.place[axis] = 20 * random.signed_unit();
  }
  const Mesh mesh(parts, skeleton, clip->rest());
  SkinMisses misses(skeleton.joints.size());
  std::vector<double> expected(misses.size());
  Frame last = clip->rest();
  for (Frame frame; clip->next(frame); last = frame) {
    mesh.raise_misses(frame, placed(skeleton, frame), placed(skeleton, last), {}, misses);
    const std::vector<Position> truth = mesh.places(frame, placed(skeleton, frame));
    const std::vector<Position> shown = mesh.places(frame, placed(skeleton, last));
    for (int vertex = 0; vertex < std::ssize(truth); ++vertex) {
      double& worst = expected[mesh.joint_of(vertex)];
      worst = std::max(worst, glm::distance(truth[vertex], shown[vertex]));
    }
  }
  for (std::size_t joint = 0; joint < misses.size(); ++joint)
    EXPECT_NEAR(misses[joint].distance, expected[joint], 1e-9);
}

TEST(Measure, ALinkAddsHeadersResendsAndOlderBaselines) {
  const auto over = [](const LinkQuality& link, double turn_a_frame, int frames = 100) {
    std::string text = R"({"rate":20})";
    for (int frame = 0; frame < frames; ++frame)
      text += fmt::format("\n[[{},0,0,{}]]", std::sin(turn_a_frame * frame),
                          std::cos(turn_a_frame * frame));
    return measured_with(clips_of(text), {Table()}, link);
  };
  const auto bits = [&](const LinkQuality& link, double turn_a_frame) {
    return over(link, turn_a_frame).tables[0].bits;
  };
  // A still pose goes whole on every tick until it is acknowledged, and then not at all.
  const double whole = bits({}, 0).worst();
  EXPECT_GT(whole, 776 + 34);
  EXPECT_DOUBLE_EQ(bits({}, 0).mean(), whole / 100);
  EXPECT_DOUBLE_EQ(bits({100, 0}, 0).mean(), 4 * whole / 100);
  EXPECT_DOUBLE_EQ(bits({0, 100}, 0).mean(), whole);

  EXPECT_LT(bits({400, 0}, 0.1).mean(), whole / 2);
  EXPECT_DOUBLE_EQ(bits({425, 0}, 0.1).mean(), whole);
  EXPECT_THAT(measurement_text(over({425, 0}, 0.1)), HasSubstr("A round trip takes 17 ticks"));
  EXPECT_EQ(over({50, 0}, 0.1).tables[0].stale.mean(), 0);
  EXPECT_NEAR(over({50, 20}, 0.1, 2000).tables[0].stale.mean(), 0.2, 0.03);
  EXPECT_EQ(over({50, 20}, 0.1).tables[0].payload_bits.mean(), (776 + 99 * (25 + 32)) / 100.0);
}

TEST(MeasureCommand, PoolsClipsOfOneSkeleton) {
  const Scratch scratch;
  const std::string arm = scratch.write("arm.bvh", kArm);
  const auto with = [&](const std::string& old_text, const std::string& new_text) {
    return run_posewire({"measure", arm, scratch.write("b.bvh", replaced(kArm, old_text, new_text)),
                         "--table", "uniform:4", "--json", "-"});
  };
  JsonParser parser;
  const Ran longer = with("OFFSET 10 0 0", "OFFSET 20 0 0");
  const JsonValue report = parser.parse(longer.out);
  const JsonValue table = report["tables"].items().at(0);
  const std::vector<JsonValue> clips = table["clips"].items();
  EXPECT_EQ(report["frames"].natural(), 6U);
  EXPECT_DOUBLE_EQ(table["mean_bits"].real(), measured(kArm).tables[0].bits.mean());
  EXPECT_LT(clips.at(0)["worst_distance"].real(), clips.at(1)["worst_distance"].real());
  EXPECT_EQ(table["worst_distance"].real(), clips[1]["worst_distance"].real());
  EXPECT_THAT(longer.errors, HasSubstr("kbit/s at 2 Hz"));

  EXPECT_THAT(with("Time: 0.5", "Time: 0.25").errors, HasSubstr("the clips' rates differ"));
  const Ran other = with("rig:Hand", "rig:Paw");
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.errors,
              ContainsRegex("b.bvh has a different skeleton from .*arm.bvh: it has no joint"));
}

TEST(MeasureCommand, MatchesJointsByNameInAnyOrder) {
  const Scratch scratch;
  const std::string one = scratch.write(
      "one.jsonl",
      R"({"joints":["a","b","c"],"parents":[-1,0,0],"offsets":[[0,0,0],[1,0,0],[0,5,0]]})"
      "\n[[0,0,0,1],[0.6,0,0,0.8],[0,0,1,0]]");
  const std::string other = scratch.write(
      "other.jsonl",
      R"({"joints":["a","c","b"],"parents":[-1,0,0],"offsets":[[0,0,0],[0,5,0],[1,0,0]]})"
      "\n[[0,0,0,1],[0,0,1,0],[0.6,0,0,0.8]]");
  EXPECT_EQ(run_posewire({"measure", one, other}).status, 0);
  const auto error_in = [&](const std::string& second) {
    return measured_with(ClipSet({{one, second}}), {Table()}).tables[0].error_by_slot[1].mean();
  };
  EXPECT_EQ(error_in(other), error_in(one));
}

TEST(MeasureCommand, FailsATableThatBreaksTheBudget) {
  // The hand is not sent, so its End Site is off by 5 times the root of 2. The arm's size is 15.
  const Scratch scratch;
  const auto status = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"measure", scratch.write("a.bvh", kArm), "--table", "full",
                                     "--joints", "!hand"});
    return run_posewire(options).status;
  };
  EXPECT_EQ(status({"--within", "7.2"}), 0);
  EXPECT_EQ(status({"--within", "7"}), 1);
  EXPECT_EQ(status({"--within", "48%"}), 0);
  EXPECT_EQ(status({"--within", "46%"}), 1);
  EXPECT_EQ(status({"--within", "36cm", "--unit", "0.05"}), 0);
  EXPECT_EQ(status({"--within", "35cm", "--unit", "0.05"}), 1);
  EXPECT_EQ(status({"--within", "1", "--within", "hand=7.2"}), 0);
  EXPECT_EQ(status({"--within", "0.1", "--unsent", "animated"}), 0);
}

TEST(MeasureCommand, RefusesTooManyFramesBeforeItPlaysAny) {
  const Scratch scratch;
  for (const std::string& text :
       {replaced(kArm, "Time: 0.5", "Time: 60"),
        std::string("{\"rate\":0.01}\n[[0,0,0,1]]\n[[0,0,0,1]]\n[[0,0,0,1]]")}) {
    EXPECT_THAT(error_of([&] { ClipSet({.paths = {scratch.write("clip", text)}, .rate = 1e5}); }),
                HasSubstr("more frames than the limit"));
  }
  const std::string path = scratch.write("clip", replaced(kArm, "Time: 0.5", "Time: 30"));
  EXPECT_THAT(error_of([&] { ClipSet({.paths = {path}, .rate = 1e5, .replay = Replay::allowed}); }),
              HasSubstr("frames times their joints"));
}

TEST(MeasureCommand, ReportsTablesInOrderAndJudgesAnAdapter) {
  const Scratch scratch;
  const std::string clip = wave_path();
  const Ran own = run_posewire({"measure", "--table", "uniform:4", clip, "--table", "Full",
                                "--json", "-", "--html", scratch.path("html")});
  JsonParser parser;
  const std::vector<JsonValue> tables = parser.parse(own.out)["tables"].items();
  EXPECT_EQ(tables.at(1)["table"].text(), "Full");
  EXPECT_LT(tables[0]["mean_bits"].real(), tables[1]["mean_bits"].real());
  EXPECT_GT(tables[0]["mean_error_degrees"].real(), tables[1]["worst_error_degrees"].real());
  EXPECT_THAT(read_file(scratch.path("html")), HasSubstr("aria-label=\"Error by slot\""));

  const auto through = [&](const std::string& mutant) {
    return run_posewire({"measure", clip, "--", POSEWIRE_PROGRAM, "serve", "--mutant", mutant});
  };
  EXPECT_EQ(through("fnv-1").status, 0);  // its mistake plays no part here
  const Ran wrong = through("no-midpoint");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, ContainsRegex("mean bits.*FAIL REC-4"));
  EXPECT_THAT(through("needs-spare-bit").out, HasSubstr("could not be played to its end"));
}

}  // namespace posewire::suite
