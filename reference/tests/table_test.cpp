#include <type_traits>

#include "arbitrary.hpp"

namespace posewire {

static_assert(!std::is_constructible_v<Width, int> && !std::is_aggregate_v<Table>,
              "an invalid table cannot be made");

TEST(Table, ARefusalNamesTheSlot) {
  expect_error(Table::For(std::vector{10, 10, 11}), "TAB-2", "slot 2", 0);
  expect_error(Table::For(std::vector(25, 10)), "TAB-3", "widths", 0);
  expect_error(Table::Uniform(3), "TAB-2", "width", 0);
}

TEST(Table, IsItsWidthsHoweverItIsSpelt) {
  EXPECT_EQ(*Table::For({}), Table::Full());
  EXPECT_EQ(*Table::Uniform(Table::MaxBits), Table::Full());
  EXPECT_EQ(*Table::For(std::vector{6}), *Table::For(std::vector{6, 10}));
  EXPECT_NE(*Table::For(std::vector{6}), *Table::For(std::vector{10, 6}));
}

}  // namespace posewire
