#include "posewire/mixed.hpp"

#include "arbitrary.hpp"

namespace posewire {

class Mixed : public testing::Test {
 protected:
  using Records = std::map<MixedReceiver::Key, Values>;

  Result<Reception> feed(const MixedSnapshot& snapshot) {
    BitWriter writer;
    write_mixed_snapshot(writer, {types[0], types[1], types[0], types[0]}, snapshot);
    return receiver.receive(writer.bytes());
  }
  static MixedEntry whole(Entity entity, Word type, Word value) {
    return {entity, type, std::nullopt, Values{value}};
  }
  static MixedEntry plus_one(Entity entity, Word distance) {
    return {entity, 1, std::nullopt, BaselineChanges{distance, {Change{2, 0}}}};
  }

  TypeLanes types = {{{5}}, {{12, true}}, {}};
  MixedReceiver receiver{types, 3};
};

TEST_F(Mixed, EachTypeHasAHistoryOfItsOwn) {
  ASSERT_TRUE(feed({1, {}, {whole(7, 0, 3), whole(7, 1, 100)}}));
  for (Tick tick = 2; tick <= 16; ++tick) {
    ASSERT_TRUE(feed({tick, {}, {whole(7, 0, 1), whole(7, 0, tick), whole(7, 1, 0)}}));
  }
  ASSERT_TRUE(feed({17, {}, {plus_one(7, 16)}}));
  EXPECT_EQ(receiver.records(), (Records{{{7, 0}, {16}}, {{7, 1}, {101}}}));
  MixedEntry resent = plus_one(7, 16);
  resent.age = 1;
  expect_error(feed({18, {}, {resent}}), "RCV-11", "baseline", 34);
}

TEST_F(Mixed, TheReaderEndsWhereTheWriterDid) {
  BitWriter writer;
  write_mixed_snapshot(writer, types, {1, {9}, {whole(7, 0, 3), plus_one(7, 1)}});
  BitReader reader(writer.bytes());
  ASSERT_TRUE(read_mixed_snapshot(reader, types));
  EXPECT_EQ(reader.bits_read(), writer.bits_written());
}

TEST_F(Mixed, ARemovalDropsEveryType) {
  ASSERT_TRUE(feed({1, {}, {whole(7, 0, 3), whole(7, 1, 100), whole(8, 0, 4)}}));
  ASSERT_TRUE(feed({2, {7}, {}}));
  EXPECT_EQ(receiver.records(), (Records{{{8, 0}, {4}}}));
  EXPECT_FALSE(feed({3, {}, {plus_one(7, 2)}}));
  EXPECT_EQ(*feed({2, {8}, {}}), Reception::stale);
}

TEST_F(Mixed, ARefusalChangesNothing) {
  ASSERT_TRUE(feed({1, {}, {whole(7, 0, 3)}}));
  expect_error(feed({2, {7}, {whole(1, 2, 0)}}), "MIX-5", "wire index", 51);
  expect_error(feed({2, {}, {whole(1, 3, 0)}}), "RCV-10", "wire index", 42);
  expect_error(feed({2, {}, {whole(1, 0, 0), whole(2, 0, 0), whole(3, 0, 0)}}), "", "entity", 0);
  EXPECT_EQ(receiver.last_applied(), 1U);
  EXPECT_EQ(receiver.records(), (Records{{{7, 0}, {3}}}));
  EXPECT_TRUE(feed({2, {7, 7}, {whole(1, 0, 0), whole(2, 0, 0), whole(7, 0, 0), whole(7, 0, 1)}}));
}

}  // namespace posewire
