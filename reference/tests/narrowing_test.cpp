#include "posewire/narrowing.hpp"

#include "arbitrary.hpp"

namespace posewire {

RC_GTEST_PROP(Narrowing, ARelayLosesNothing, ()) {
  const Width width = any_width();
  const Word lane = any_word() >> (32 - width.lane_bits());
  RC_ASSERT(narrow(widen(lane, width), width) == lane);
}

RC_GTEST_PROP(Narrowing, WidthTenChangesNothing, ()) {
  const Word word = any_word();
  RC_ASSERT(narrow(word, Width()) == word);
  RC_ASSERT(widen(word, Width()) == word);
}

}  // namespace posewire
