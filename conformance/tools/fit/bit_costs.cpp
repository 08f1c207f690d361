#include "fit/bit_costs.hpp"

#include <algorithm>
#include <bit>

namespace posewire::suite {
namespace {

constexpr int kWholeRebate = kLanes - kCountBits;
constexpr int kNarrowRebate = kWholeRebate - lane_bits_at(Width::MinBits);
static_assert(kNarrowRebate < lane_bits_at(Width::MinBits) &&
                  kWholeRebate <= lane_bits_at(Width::MinBits + 1),
              "two still slots, or a wider one, must leave no rebate");

void put_frame(BitCosts::FrameSet& set, std::size_t place, bool is_member) {
  set.resize(place / 64 + 1);
  set.back() |= std::uint64_t{is_member} << place % 64;
}

}  // namespace

BitCosts::BitCosts(const Footage& footage, const SlotTree& tree) : tree_(tree) {
  const int unused = kSlots - tree.slots();
  std::size_t possible_records = 0;
  for (std::size_t frame = 0; frame < footage.frames().size(); ++frame) {
    const bool is_whole = footage.frames()[frame].frame == 0;
    fixed_ += is_whole ? kCountBits + unused * lane_bits_at(Width::MinBits) : kLanes;
    StillUpTo still{};
    for (int slot = 0; slot < tree.slots(); ++slot) {
      still[slot] = footage.still_up_to(frame, tree.joint_in(slot));
      for (int width = still[slot] + 1; width <= Width::MaxBits; ++width)
        lanes_[slot][width - Width::MinBits] += lane_bits_at(width);
    }
    if (!is_whole && unused + std::count(still.begin(), still.end(), Width::MaxBits) < 2)
      note_possible_record(still, possible_records++);
  }
  before_any_.most = most_of(before_any_, FrameSet(before_any_.none_still.size()));
}

void BitCosts::note_possible_record(const StillUpTo& still, std::size_t place) {
  put_frame(before_any_.none_still, place, tree_.slots() == kSlots);
  put_frame(before_any_.one_narrow_still, place, tree_.slots() < kSlots);
  bool later_is_still = false;
  for (auto slot = tree_.tree_order().rbegin(); slot != tree_.tree_order().rend(); ++slot) {
    for (int width = Width::MinBits; width <= Width::MaxBits; ++width)
      put_frame(still_[*slot][width - Width::MinBits], place, width <= still[*slot]);
    put_frame(later_slot_is_still_[*slot], place, later_is_still);
    later_is_still |= still[*slot] == Width::MaxBits;
  }
}

BitCount BitCosts::most_of(const Rebates& rebates, const FrameSet& will_have_still) const {
  BitCount most = 0;
  for (std::size_t i = 0; i < will_have_still.size(); ++i) {
    const std::uint64_t none = rebates.none_still[i];
    const std::uint64_t later = will_have_still[i];
    most += kWholeRebate * std::popcount(none & ~later) +
            kNarrowRebate * std::popcount((none & later) | (rebates.one_narrow_still[i] & ~later));
  }
  return most;
}

BitCosts::Rebates BitCosts::after(const Rebates& before, int slot, int width) const {
  if (before.most == 0) return {};
  Rebates rebates = before;
  const FrameSet& still = still_[slot][width - Width::MinBits];
  for (std::size_t i = 0; i < still.size(); ++i) {
    rebates.one_narrow_still[i] &= ~still[i];
    if (width == Width::MinBits) rebates.one_narrow_still[i] |= before.none_still[i] & still[i];
    rebates.none_still[i] &= ~still[i];
  }
  rebates.most = most_of(rebates, later_slot_is_still_[slot]);
  return rebates;
}

BitCount BitCosts::total(const JointWidths& widths) const {
  BitCount sum = fixed_;
  Rebates rebates = before_any_;
  for (const int slot : tree_.tree_order()) {
    sum += of(slot, widths[tree_.joint_in(slot)]);
    rebates = after(rebates, slot, widths[tree_.joint_in(slot)]);
  }
  return sum - rebates.most;
}

}  // namespace posewire::suite
