#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "motion/clip_set.hpp"

namespace posewire::suite {

// Watches one slot for a joint that is sent again and again though it rests. Zero lies between two
// levels at every width, so the least noise on a straight joint does that.
class Flicker {
 public:
  void see(const Rotation& truth, Word received, bool starts_clip) {
    const bool changed = !starts_clip && received != last_;
    last_ = received;
    if (changed) ++changes_;
    if (starts_clip || !rests_at(anchor_, truth)) {
      anchor_ = truth;
      seen_at_rest_.assign(1, received);
    } else if (changed) {
      ++changes_at_rest_;
      if (std::find(seen_at_rest_.begin(), seen_at_rest_.end(), received) == seen_at_rest_.end()) {
        seen_at_rest_.push_back(received);
      } else {
        ++returns_;
      }
    }
  }

  // Flicker keeps going back to values that it had since the joint came to rest. Slow motion does
  // not, and gives 0.
  std::uint64_t wasted_lanes() const {
    return returns_ >= kLeastReturns && 2 * returns_ >= changes_ ? changes_at_rest_ : 0;
  }

 private:
  static constexpr std::uint64_t kLeastReturns = 3;

  Rotation anchor_ = kNoRotation;
  Word last_ = 0;
  std::vector<Word> seen_at_rest_;
  std::uint64_t changes_ = 0;
  std::uint64_t changes_at_rest_ = 0;
  std::uint64_t returns_ = 0;
};

}  // namespace posewire::suite
