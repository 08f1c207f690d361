// Random inputs and small helpers for the reference's tests.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "posewire/record.hpp"

namespace posewire {

inline Word any_word() { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Word>()); }
inline int any_between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}
inline Width any_width() { return *Width::Of(any_between(Width::MinBits, Width::MaxBits)); }

inline Table any_table() {
  std::vector<int> widths(any_between(0, kSlots));
  for (int& width : widths) width = any_width().bits();
  return *Table::For(widths);
}

inline Pose any_pose() {
  Pose pose{static_cast<std::uint8_t>(any_between(0, kSlots))};
  for (Word& word : pose.packed) word = any_word();
  return pose;
}

template <class T>
void expect_error(const Result<T>& result, const char* rule, const char* field,
                  std::size_t bit_offset) {
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().rule, rule);
  EXPECT_EQ(result.error().field, field);
  EXPECT_EQ(result.error().bit_offset, bit_offset);
}

}  // namespace posewire
