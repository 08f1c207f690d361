#include "posewire/lanes.hpp"

#include "arbitrary.hpp"
#include "posewire/mixed.hpp"

namespace posewire {

TEST(Lanes, AnEncoderTakesTheFirstSizeThatHolds) {
  const auto change = [](int bits, Word from, Word to) {
    return make_change({bits, true}, from, to).value_or(Change{0, 9});
  };
  EXPECT_EQ(change(16, 100, 107), (Change{14, 0}));
  EXPECT_EQ(change(16, 100, 92), (Change{15, 0}));
  EXPECT_EQ(change(16, 100, 108), (Change{16, 1}));
  EXPECT_EQ(change(9, 200, 72), (Change{255, 1}));
  EXPECT_EQ(change(16, 0, 128), (Change{128, 3}));
  EXPECT_EQ(change(17, 0, 128), (Change{256, 2}));
  EXPECT_EQ(change(32, 0, 32768), (Change{32768, 3}));
  EXPECT_EQ(change(16, 65535, 0), (Change{0, 3}));
  EXPECT_EQ(change(32, 0, 0xFFFFFFFF), (Change{0xFFFFFFFF, 3}));
  EXPECT_EQ(change_bits({8, true}, make_change({8, true}, 1, 2)), 9);
}

TEST(Lanes, ADecodersSumWrapsAtTheLanesWidth) {
  EXPECT_EQ(apply_change({9, true}, 511, Change{2, 0}), 0U);
  EXPECT_EQ(apply_change({9, true}, 0, Change{65535, 2}), 0U);
  EXPECT_EQ(apply_change({32, true}, 0, Change{1, 1}), 0xFFFFFFFF);
}

TEST(Lanes, ShortInputNamesTheFieldAndItsOffset) {
  const Lanes lanes = *parse_lanes("6 12o");
  const auto changes = [&](const Bytes& bytes) {
    BitReader reader(bytes);
    return read_changes(reader, lanes);
  };
  expect_error(changes({}), "LAN-8", "lane 0 flag", 0);
  expect_error(changes({0x81}), "LAN-8", "lane 1 size", 8);
  expect_error(changes({0x0E}), "LAN-8", "lane 1 field", 4);
  const Bytes record = {0, 0};
  BitReader reader(record);
  expect_error(read_values(reader, lanes), "LAN-8", "lane 1", 6);
}

TEST(Lanes, TheirTextIsCheckedAndKept) {
  EXPECT_EQ(lanes_text(*parse_lanes(" 1  32o 8o")), "1 32o 8o");
  EXPECT_TRUE((*parse_lanes("")).empty());
  for (const std::string bad : {"0", "33", "o", "8x", "8oo", "-1", "99999999999"}) {
    expect_error(parse_lanes("8 " + bad), "", "lane 1", 0);
  }
  EXPECT_TRUE(parse_lanes(lanes_text(Lanes(256))));
  expect_error(parse_lanes(lanes_text(Lanes(257))), "", "lanes", 0);
}

RC_GTEST_PROP(Lanes, ADeltaRebuildsTheCurrentRecordAtItsStatedCost, ()) {
  Lanes lanes(any_between(0, 12));
  Values baseline;
  Values current;
  for (Lane& lane : lanes) {
    lane.bits = any_between(1, 32);
    lane.offset = any_between(0, 2) > 0;
    const Word mask = ~Word{0} >> (32 - lane.bits);
    const int reach = 1 << any_between(0, 17);
    baseline.push_back(any_word() & mask);
    current.push_back((baseline.back() + static_cast<Word>(any_between(-reach, reach))) & mask);
  }
  const Changes changes = make_changes(lanes, baseline, current);
  BitWriter writer;
  write_changes(writer, lanes, changes);
  RC_ASSERT(writer.bits_written() == static_cast<std::size_t>(changes_bits(lanes, changes)));
  BitReader reader(writer.bytes());
  RC_ASSERT(apply_changes(lanes, baseline, *read_changes(reader, lanes)) == current);
}

RC_GTEST_PROP(Lanes, APosesDeltaIsThePlainCase, ()) {
  const Table table = any_table();
  const Record baseline = to_record(table, any_pose());
  Record current = to_record(table, any_pose());
  current[3] = baseline[3];
  const Lanes lanes = pose_lanes(table);
  BitWriter as_pose;
  BitWriter as_lanes;
  write_delta(as_pose, table, make_delta(baseline, current));
  write_changes(as_lanes, lanes,
                make_changes(lanes, Values(baseline.begin(), baseline.end()),
                             Values(current.begin(), current.end())));
  RC_ASSERT(as_pose.bytes() == as_lanes.bytes());
}

}  // namespace posewire
