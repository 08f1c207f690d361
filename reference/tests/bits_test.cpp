#include "arbitrary.hpp"

namespace posewire {

TEST(Bits, WritesTheWorkedExample) {
  BitWriter writer;
  writer.write(5, 3);
  writer.write(0x2A7, 10);
  writer.write_varint(300);
  EXPECT_EQ(writer.bytes(), (Bytes{0x3D, 0x95, 0x55, 0x00}));
  EXPECT_EQ(writer.bits_written(), 29U);
}

TEST(Bits, AFieldPastTheEndIsAnErrorAndTakesNothing) {  // BIT-4
  const Bytes bytes = {0xFF};
  BitReader reader(bytes);
  EXPECT_EQ(*reader.read(3, "first"), 7U);
  const Result<Word> second = reader.read(6, "second");
  expect_error(second, "BIT-4", "second", 3);
  EXPECT_EQ(second.error().reason, "cut short: 6 bits wanted, 5 left");
  EXPECT_EQ(*reader.read(5, "third"), 31U);
}

TEST(Bits, VarintEdges) {
  const auto read = [](const Bytes& bytes) { return BitReader(bytes).read_varint("entity"); };
  EXPECT_EQ(*read({0x80, 0x00}), 0U);
  EXPECT_EQ(*read({0xFF, 0xFF, 0xFF, 0xFF, 0x0F}), 0xFFFFFFFFU);
  expect_error(read({0xFF, 0xFF, 0xFF, 0xFF, 0x10}), "BIT-7", "entity", 0);
  expect_error(read({0x80}), "BIT-4", "entity", 8);
}

TEST(Bits, VarintBitsIsWhatTheWriterTakes) {
  for (int bit = 0; bit < 32; ++bit) {
    for (const Word value : {(Word{1} << bit) - 1, Word{1} << bit}) {
      BitWriter writer;
      writer.write_varint(value);
      EXPECT_EQ(writer.bits_written(), static_cast<std::size_t>(varint_bits(value))) << value;
    }
  }
}

RC_GTEST_PROP(Bits, FieldsReadBackAtAnyAlignment, ()) {
  const int lead = any_between(0, 7);
  const int bits = any_between(1, 32);
  const Word value = any_word();
  BitWriter writer;
  writer.write(0xFF, lead);
  writer.write(value, bits);
  writer.write_varint(value);
  BitReader reader(writer.bytes());
  RC_ASSERT(static_cast<bool>(reader.read(lead, "lead")));
  RC_ASSERT(*reader.read(bits, "field") == (value & (0xFFFFFFFF >> (32 - bits))));
  RC_ASSERT(*reader.read_varint("varint") == value);
  RC_ASSERT(reader.bits_read() == writer.bits_written());
}

}  // namespace posewire
