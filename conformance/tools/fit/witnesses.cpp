#include "fit/witnesses.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace posewire::suite {

Witnesses::Witnesses(const Footage& footage, const Allowances& allowances) : footage_(footage) {
  for (const double allowance : allowances) limits_.push_back(squared_limit(allowance));
}

bool Witnesses::place(int slot, int width) {
  const std::vector<Affine>& above = world_[footage_.slot_above(slot)];
  Choice& choice = choices_[slot][width - Width::MinBits];
  for (std::size_t i = 0; i < choice.probes.size(); ++i) {
    const Probe& probe = choice.probes[i];
    if (squared_distance(moved(above[probe.witness], probe.point), probe.truth) <= probe.limit)
      continue;
    std::swap(choice.probes[i], choice.probes[i / 4]);
    return false;
  }
  if (footage_.slots_below(slot).empty()) return true;
  for (std::size_t i = 0; i < above.size(); ++i)
    world_[slot][i] = joined(above[i], choice.steps[i]);
  return true;
}

bool Witnesses::accept(const SlotWidths& widths) {
  const std::vector<int>& order = footage_.tree_order();
  return std::all_of(order.begin(), order.end(),
                     [&](int slot) { return place(slot, widths[slot]); });
}

bool Witnesses::holds_on_every_frame(const SlotWidths& widths) {
  // Each pass is spread over all the clips, so that a table that fails seldom needs them all.
  constexpr std::size_t kFramesInPass = 2000;
  const std::size_t passes = footage_.frames() / kFramesInPass + 1;
  for (std::size_t pass = 0; pass < passes; ++pass) {
    struct Breach {
      double times_limit = 1;
      std::size_t frame = 0;
    };
    std::array<std::optional<Breach>, kSlots + 1> worst;  // of what each slot carries
    for (std::size_t frame = pass; frame < footage_.frames(); frame += passes) {
      const std::vector<Position> received = footage_.received(frame, widths);
      for (std::size_t i = 0; i < received.size(); ++i) {
        const double miss = squared_distance(received[i], footage_.spot(frame, i).truth);
        if (miss <= limits_[i]) continue;
        std::optional<Breach>& breach = worst[footage_.landmarks()[i].carrier];
        if (!breach || miss / limits_[i] > breach->times_limit) breach = {miss / limits_[i], frame};
      }
    }
    std::set<std::size_t> frames;
    for (const std::optional<Breach>& breach : worst) {
      if (breach) frames.insert(breach->frame);
    }
    for (const std::size_t frame : frames) add(frame);
    if (!frames.empty()) return false;
  }
  return true;
}

void Witnesses::add(std::size_t frame) {
  const std::size_t witness = world_[kTopSlot].size();
  for (std::vector<Affine>& world : world_) world.emplace_back(1);
  for (int width = Width::MinBits; width <= Width::MaxBits; ++width) {
    for (int slot = 0; slot < footage_.slots(); ++slot)
      choices_[slot][width - Width::MinBits].steps.push_back(footage_.step(frame, slot, width));
    for (std::size_t i = 0; i < limits_.size(); ++i) {
      const int slot = footage_.landmarks()[i].carrier;
      if (slot == kTopSlot) continue;
      Choice& choice = choices_[slot][width - Width::MinBits];
      const Footage::Spot& spot = footage_.spot(frame, i);
      choice.probes.push_back(
          {witness, moved(choice.steps.back(), spot.carried), spot.truth, limits_[i]});
    }
  }
}

}  // namespace posewire::suite
