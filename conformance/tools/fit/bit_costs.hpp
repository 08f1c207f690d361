// What any table costs with a given selection, in bits over all frames, without encoding it again.
//
// As deltas, the frames cost a sum with a term for each slot. But a record has no flags, so it is
// 17 bits shorter than a delta that changes every slot, and 3 shorter than one that changes all but
// a slot of width 4. That rebate is all that ties the slots' costs together.
#pragma once

#include <cstdint>
#include <vector>

#include "fit/slot_tree.hpp"

namespace posewire::suite {

class BitCosts {
 public:
  using FrameSet = std::vector<std::uint64_t>;

  // Of the frames that might go as records, given the slots chosen so far.
  struct Rebates {
    FrameSet none_still;
    FrameSet one_narrow_still;
    BitCount most = 0;  // exact once every slot is chosen
  };

  BitCosts(const Footage& footage, const SlotTree& tree);

  // The count, the flags, and the unused slots at the least width.
  BitCount fixed() const { return fixed_; }
  BitCount of(int slot, int width) const { return lanes_[slot][width - Width::MinBits]; }

  const Rebates& before_any() const { return before_any_; }
  // Slots are chosen in tree order.
  Rebates after(const Rebates& before, int slot, int width) const;

  BitCount total(const JointWidths& widths) const;

 private:
  using StillUpTo = std::array<int, kSlots>;  // the greatest width at which a slot has not changed

  void note_possible_record(const StillUpTo& still, std::size_t place);
  BitCount most_of(const Rebates& rebates, const FrameSet& will_have_still) const;

  const SlotTree& tree_;
  BitCount fixed_ = 0;
  std::array<std::array<BitCount, kWidthChoices>, kSlots> lanes_{};
  std::array<std::array<FrameSet, kWidthChoices>, kSlots> still_;
  std::array<FrameSet, kSlots> later_slot_is_still_;  // at every width
  Rebates before_any_;
};

}  // namespace posewire::suite
