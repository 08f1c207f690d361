#include "posewire/selection.hpp"

#include <numeric>

#include "arbitrary.hpp"

namespace posewire {

TEST(Selection, TheDefaultIsBreadthFirstFromEveryRoot) {  // SEL-9
  EXPECT_EQ(default_selection(std::vector{-1, 0, 1, 0, -1, 4, 3}),
            (std::vector{0, 4, 1, 3, 5, 2, 6}));
  EXPECT_EQ(default_selection(std::vector{2, 2, -1}), (std::vector{2, 0, 1}));
  EXPECT_EQ(default_selection(std::vector{1, 0}), std::vector<int>());  // a cycle has no root
}

TEST(Selection, TheDefaultStopsAt24) {
  std::vector<int> first(kSlots);
  std::iota(first.begin(), first.end(), 0);
  std::vector<int> chain(40);
  std::iota(chain.begin(), chain.end(), -1);
  std::vector<int> fan(40, 0);
  fan[0] = -1;
  EXPECT_EQ(default_selection(chain), first);
  EXPECT_EQ(default_selection(fan), first);
}

}  // namespace posewire
