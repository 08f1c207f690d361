#include "posewire/transform.hpp"

#include <bit>
#include <limits>

#include "arbitrary.hpp"

namespace posewire {

TEST(Transform, PositionsAreClampedAndNoLevelIsZero) {
  EXPECT_EQ(kPositionScale.quantise(0), 32768U);
  EXPECT_EQ(std::bit_cast<Word>(kPositionScale.dequantise(32768)), 0x3C7A00FAU);
  EXPECT_EQ(kPositionScale.quantise(1e9F), 65535U);
  EXPECT_EQ(kPositionScale.quantise(-1e9F), 0U);
  EXPECT_EQ(kPositionScale.quantise(std::numeric_limits<float>::quiet_NaN()), 0U);
}

TEST(Transform, EveryLevelSurvivesARelay) {
  for (Word level = 0; level <= 65535; ++level) {
    ASSERT_EQ(kPositionScale.quantise(kPositionScale.dequantise(level)), level);
  }
}

TEST(Transform, AMaskNamesTheTypeAndPicksTheLanes) {
  for (const int bad : {0, 16, -1}) expect_error(Axes::Of(bad), "TRF-9", "axes", 0);
  EXPECT_EQ(transform_name(*Axes::Of(15)), kTransformName);
  EXPECT_EQ(transform_name(*Axes::Of(13)), "Vixen.Net.Motion.NetworkTransform[XZR]");
  EXPECT_EQ(lanes_text(transform_lanes(Axes())), "16o 16o 16o 2 10o 10o 10o 8o");
  EXPECT_EQ(lanes_text(transform_lanes(*Axes::Of(2))), "16o 8o");
}

TEST(Transform, AbsentPartsKeepWhatWasHeld) {
  const Axes y = *Axes::Of(2);
  const Values values = to_values(y, {{5, 1000, 7}, {1, 0, 0, 0}, 200});
  EXPECT_EQ(values, (Values{65535, 200}));

  const Transform first = to_transform(y, values);
  EXPECT_EQ(first.position, (std::array<float, 3>{0, 1000, 0}));
  EXPECT_EQ(first.rotation, kIdentity);

  const Transform later = to_transform(y, values, {{1, 2, 3}, {0, 1, 0, 0}, 9});
  EXPECT_EQ(later.position, (std::array<float, 3>{1, 1000, 3}));
  EXPECT_EQ(later.rotation, (Quaternion{0, 1, 0, 0}));
  EXPECT_EQ(later.teleports, 200);
}

}  // namespace posewire
