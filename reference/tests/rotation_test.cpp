#include "posewire/rotation.hpp"

#include <bit>
#include <cmath>

#include "arbitrary.hpp"

namespace posewire {

TEST(Rotation, PacksTheEnginesKnownWords) {
  EXPECT_EQ(std::bit_cast<Word>(kRange), 0x3F3504F3U);
  for (const float w : {1.0F, -1.0F, 0.0F}) EXPECT_EQ(pack({0, 0, 0, w}), 0x80200803U);
  EXPECT_EQ(pack({0.5, 0.5, 0.5, 0.5}), 0xDA769DA4U);
  EXPECT_EQ(pack({2, 4, 8, 16}), 0xCE69C93BU);
  EXPECT_EQ(pack({NAN, 0, 0, 1}), 0U);
  EXPECT_EQ(pack({0, 0, 0, INFINITY}), 0x00200800U);
  EXPECT_EQ(pack({1e30F, 0, 1e30F, 0}), 0x80200800U);
}

RC_GTEST_PROP(Rotation, EveryWordUnpacksToUnitLength, ()) {
  const auto [x, y, z, w] = unpack(any_word());
  RC_ASSERT(std::abs(x * x + y * y + z * z + w * w - 1) < 1e-6F);
}

}  // namespace posewire
