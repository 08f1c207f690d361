#include "posewire/identity.hpp"

#include "arbitrary.hpp"

namespace posewire {

TEST(Identity, GivesTheEnginesKnownIds) {
  const auto alone = [](const Table& table) {
    return Registry::Of(std::array{type_id(table)})->manifest_hash();
  };
  EXPECT_EQ(type_id(Table::Full()), 0x2FEC4E0DU);
  EXPECT_EQ(alone(Table::Full()), 0xA94AE1FFU);
  EXPECT_EQ(type_id(*Table::Uniform(6)), 0x0DD7C67DU);
  EXPECT_EQ(alone(*Table::For(std::vector{6, 6})), 0x4051416DU);
}

TEST(Identity, ARegistryKnowsOnlyItsOwnTypes) {
  const Registry registry = *Registry::Of(std::array{0x80000000U, 7U});
  EXPECT_EQ(registry.wire_index(0x80000000U), 1U);
  EXPECT_EQ(registry.wire_index(8), std::nullopt);
  expect_error(Registry::Of(std::array{7U, 9U, 7U}), "IDN-7", "types", 0);
}

TEST(Identity, PeersTalkOnlyIfTheirHashesAreEqual) {  // IDN-13
  EXPECT_TRUE(may_connect(0, 0));
  EXPECT_FALSE(may_connect(0xA94AE1FF, 0x501D0B7E));
}

}  // namespace posewire
