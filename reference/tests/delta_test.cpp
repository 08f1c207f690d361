#include "posewire/delta.hpp"

#include "arbitrary.hpp"

namespace posewire {

TEST(Delta, AShortOneNamesTheFieldAndItsOffset) {
  const auto read = [](const Bytes& bytes) {
    BitReader reader(bytes);
    return read_delta(reader, Table::Full());
  };
  expect_error(read({0, 0, 0}), "DEL-5", "slot 23 flag", 24);
  expect_error(read({0b10, 0}), "DEL-5", "slot 0", 2);
}

RC_GTEST_PROP(Delta, RebuildsTheCurrentRecordAtItsStatedCost, ()) {
  const Table table = any_table();
  const Record baseline = to_record(table, any_pose());
  Record current = to_record(table, any_pose());
  for (int lane = 0; lane < kLanes; ++lane) {
    if (any_between(0, 1) == 0) current[lane] = baseline[lane];
  }
  const Delta delta = make_delta(baseline, current);
  BitWriter writer;
  write_delta(writer, table, delta);
  RC_ASSERT(writer.bits_written() == static_cast<std::size_t>(delta_bits(table, delta)));
  BitReader reader(writer.bytes());
  RC_ASSERT(apply_delta(baseline, *read_delta(reader, table)) == current);
}

}  // namespace posewire
