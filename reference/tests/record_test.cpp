#include "arbitrary.hpp"

namespace posewire {

TEST(Record, AShortOneNamesTheLaneAndItsOffset) {
  const auto read = [](std::size_t size) {
    const Bytes bytes(size);
    BitReader reader(bytes);
    return read_record(reader, Table::Full());
  };
  expect_error(read(0), "REC-6", "count", 0);
  expect_error(read(1), "REC-6", "slot 0", 8);
  expect_error(read(96), "REC-6", "slot 23", 744);
}

RC_GTEST_PROP(Record, ReadsBackAndSurvivesARelay, ()) {
  const Table table = any_table();
  const Record record = to_record(table, any_pose());
  BitWriter writer;
  write_record(writer, table, record);
  RC_ASSERT(writer.bits_written() == static_cast<std::size_t>(record_bits(table)));
  BitReader reader(writer.bytes());
  RC_ASSERT(*read_record(reader, table) == record);
  RC_ASSERT(to_record(table, to_pose(table, record)) == record);
}

}  // namespace posewire
