// One character over time: its jumps, its clip and its figure.
#include "helpers.hpp"
#include "made_capture.hpp"
#include "motion/clip_set.hpp"
#include "trace/jumps.hpp"

namespace posewire::suite {

class TraceCharacter : public testing::Test {
 protected:
  // Entity 7 plays the clip, but for a fold of its spine in one frame. Entity 8 stands still.
  TraceCharacter() {
    ClipSet clips({{rig}});
    for (Frame frame; clips.next(frame);) {
      Values values(kLanes);
      values[0] = static_cast<Word>(clips.facts().selection.size());
      for (Word slot = 0; slot < values[0]; ++slot)
        values[slot + 1] = pack(to_floats(to_bits(frame.rotations[clips.facts().selection[slot]])));
      const auto tick = static_cast<Tick>(frames.size());
      if (tick == 20) values[2] = pack(normalise({1, 0, 0, 0.2F}));
      if (tick != 30)
        connection.exchange(
            {tick, {}, {{7, 1, std::nullopt, values}, {8, 1, std::nullopt, Values(kLanes, 16)}}});
      if (tick == 30) connection.exchange({tick});
      frames.push_back(frame);
    }
  }
  Ran command(std::vector<std::string> options) const {
    options.insert(options.begin(), {"trace", scratch.write("capture", made::file_of(packets)),
                                     "--registry", scratch.write("registry", made::kRegistry)});
    return run_posewire(options);
  }

  const std::string rig = wave_path();
  Scratch scratch;
  made::Packets packets;
  made::Connection connection{packets, made::types_of(made::kRegistry)};
  std::vector<Frame> frames;
};

TEST_F(TraceCharacter, TheLargestJumpIsNamedWithItsJointAndItsPacket) {
  EXPECT_THAT(command({"--rig", rig}).out,
              ContainsRegex("packet\n +slot 1 .Spine. +7 +15[0-9].[0-9] +1 +4[79]\n"));
  const Ran other = command({"--entity", "8", "--snapshots", "-"});
  EXPECT_THAT(other.errors, Not(HasSubstr("jumps")));
  EXPECT_THAT(other.out, Not(HasSubstr("\"entity\":7")));
  EXPECT_THAT(command({"--entity", "8", "--packet", "7"}).out,
              Not(ContainsRegex("entity +[01]+ +7\n")));
  EXPECT_THAT(command({"--entity", "7", "--packet", "7"}).out, ContainsRegex("entity +[01]+ +7\n"));
  EXPECT_EQ(command({"--entity", "9"}).status, 2);
}

TEST(TraceJumps, TheQuickComparisonMissesNone) {
  Random random(4);
  for (const Table& table : {Table::Full(), *Table::Uniform(4), *Table::Uniform(7)}) {
    const Width width = table.widths()[0];
    std::vector<Jump> largest;
    std::vector<double> all;
    for (int i = 0; i < 2000; ++i) {
      const Word from = narrow(random.word(), width);
      const Word to = from ^ 4U << (width.bits() * random.below(3) + random.below(2));
      const std::array<ParsedLane, 2> now = {{{1}, {to}}};
      note_jump(largest, {}, table, std::array<Word, 2>{1, from}, now);
      all.push_back(degrees_between(to_doubles(unpack(widen(from, width))),
                                    to_doubles(unpack(widen(to, width)))));
    }
    std::ranges::sort(all, std::greater());
    for (std::size_t i = 0; i < kMaxJumps; ++i) EXPECT_EQ(largest.at(i).degrees, all[i]);
  }
}

TEST_F(TraceCharacter, ItsClipHasTheRigAndTheMotionThatWereSent) {
  const std::string clip = scratch.path("clip.jsonl");
  EXPECT_THAT(command({"--clip", clip}).errors, HasSubstr("give --entity with one of 7, 8"));
  for (std::size_t i = 60; i < packets.size(); ++i)
    packets[i].microseconds += 5'000'000;  // a stall
  const Ran ran = command({"--entity", "7", "--rig", rig, "--clip", clip});
  EXPECT_THAT(
      ran.out,
      HasSubstr("60 frames at 30 Hz of entity 7, from connection 1. In 1 of them no pose came"));
  EXPECT_THAT(ran.out, Not(HasSubstr("lost precision")));

  ClipSet read({{clip}});
  const ClipSet original({{rig}});
  EXPECT_EQ(read.facts().slots, original.facts().slots);
  EXPECT_DOUBLE_EQ(read.facts().size, original.facts().size);
  std::size_t tick = 0;
  for (Frame frame; read.next(frame); ++tick) {
    for (std::size_t joint = 0; tick != 20 && joint < frame.rotations.size(); ++joint)
      ASSERT_LT(
          degrees_between(frame.rotations[joint], frames[tick == 30 ? 29 : tick].rotations[joint]),
          0.3)
          << tick;
  }
  EXPECT_EQ(tick, frames.size());
  EXPECT_EQ(command({"--entity", "7", "--clip", clip}).status, 0);
  EXPECT_EQ(ClipSet({{clip}}).facts().slots.at(15), "slot 15");
}

TEST_F(TraceCharacter, AClipFromANarrowTableIsWarnedOf) {
  const std::string game = source_path("conformance/tests/data/traffic/reconnect");
  const Ran ran = run_posewire({"trace", game + ".pcap", "--registry", game + ".registry.txt",
                                "--entity", "1", "--clip", scratch.path("clip.jsonl")});
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.out, HasSubstr("lost precision"));
}

TEST_F(TraceCharacter, ARigNeedsNoAnimationAndItsScaleGoesIntoTheOffsets) {
  const std::string model =
      scratch.write("rig.gltf", R"({"asset":{"version":"2.0"},"skins":[{"joints":[2,1]}],"nodes":[
      {"scale":[0.01,0.01,0.01],"children":[1]},{"name":"Hips","children":[2]},{"name":"Head","translation":[0,70,0]}]})");
  const std::string clip = scratch.path("clip.jsonl");
  EXPECT_THAT(command({"--entity", "7", "--rig", model, "--clip", clip}).out,
              HasSubstr("has 16 joints in its pose, and 2"));
  const Skeleton read = ClipSet({{clip}}).skeleton();
  EXPECT_EQ(read.unit, 1.0);
  EXPECT_EQ(read.joints.at(1).name, "Head");
  EXPECT_NEAR(read.joints[1].offset.y, 0.7, 1e-9);
}

TEST_F(TraceCharacter, ThePagePlaysTheOneThatFoldsUnderItsOwnNames) {
  const std::string odd =
      scratch.write("rig.bvh", replaced(read_file(rig), "Spine", "</script><b>"));
  command({"--rig", odd, "--html", scratch.path("page")});
  const std::string page = read_file(scratch.path("page"));
  EXPECT_THAT(page, HasSubstr("<h3>Entity 7,"));
  EXPECT_THAT(page, HasSubstr("slot 1 (&lt;/script&gt;&lt;b&gt;) jumps"));
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
}

}  // namespace posewire::suite
