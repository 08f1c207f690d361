#include "live/client_table.hpp"

#include <algorithm>

namespace posewire::suite {
namespace {

// A probe or its acknowledgement is lost about once in eight, at a loss of 10 %.
constexpr int kMissesForARefusal = 8;
// Fewer will do where a mistake could fail no one.
constexpr int kMissesBelowTheExpected = 6;
// A mistake here costs only time.
constexpr int kMissesBeforeWider = 4;
// Each that is applied joins the history, and the baseline must stay in it.
constexpr std::size_t kProbesOnOneBaseline = 12;

Probe delta_to_the_last_bit(const Probe& whole, Tick baseline, int bits) {
  return {.entity = whole.entity,
          .wire_index = whole.wire_index,
          .baseline = baseline,
          .body_bits = bits,
          .padding = std::nullopt};
}

bool has_lanes_of_a_pose(SnapshotFeed& feed, const Probe& whole, int tries) {
  const auto settled = [&] {
    return feed.settle([&](Tick tick) { return whole.bytes(tick); }, tries);
  };
  for (int tried = 0; tried < tries; ++tried) {
    const std::optional<Tick> baseline = settled();
    if (!baseline) return false;
    if (!feed.applies(delta_to_the_last_bit(whole, *baseline, kLanes).bytes(feed.next_tick())))
      continue;
    return !feed.takes_any(
        [&](Tick tick) { return delta_to_the_last_bit(whole, *baseline, kLanes - 1).bytes(tick); },
        feed.reserve_ticks());
  }
  return false;
}

class WidthSearch {
 public:
  WidthSearch(SnapshotFeed& feed, const Table& expected)
      : feed_(feed), expected_(widths_of(expected)) {}

  // A width at which the slot is still to be tried.
  std::optional<int> next_width(int slot) const {
    const int least = least_applied(slot);
    if (least > Table::MaxBits && misses(slot, expected_[slot]) < kMissesBeforeWider)
      return expected_[slot];
    if (least < Table::MinBits ||
        misses(slot, least - 1) >=
            (least == expected_[slot] ? kMissesBelowTheExpected : kMissesForARefusal))
      return std::nullopt;
    return least - 1;
  }

  int least_applied(int slot) const {
    int least = Table::MaxBits + 1;
    for (const Attempt& each : attempts_[slot]) {
      if (feed_.is_acknowledged(each.tick)) least = std::min(least, each.width);
    }
    return least;
  }

  void try_slots(const Probe& whole, Tick baseline, std::vector<std::pair<int, int>> slots) {
    // Those that seem refused go last, where they hide no other and none hides them.
    std::ranges::sort(slots, {}, [&](const std::pair<int, int>& each) {
      return std::pair(misses(each.first, each.second), each.first);
    });
    const Tick last = baseline + static_cast<Word>(slots.size());
    for (const auto& [slot, width] : slots) {
      Probe probe = delta_to_the_last_bit(whole, baseline, kLanes + 2 + 3 * width);
      probe.set_bit = 1 + slot;
      const Tick tick = feed_.next_tick();
      feed_.send(probe.bytes(tick));
      if (was_hidden(slot, width))
        feed_.await_next_frame([&] { return feed_.is_acknowledged(tick); });
      attempts_[slot].push_back({width, tick, last});
    }
    feed_.catch_up(last);
  }

 private:
  struct Attempt {
    int width;
    Tick tick;
    Tick last_of_its_burst;
  };

  // In a row. A later probe that was applied may have overtaken one, or shared its acknowledgement.
  // To count on past such a try would collect only the acknowledgements that were lost.
  int misses(int slot, int width) const {
    int in_a_row = 0;
    for (const Attempt& each : attempts_[slot]) {
      if (each.width != width) continue;
      ++in_a_row;
      for (Tick tick = each.tick; tick <= each.last_of_its_burst; ++tick) {
        if (feed_.is_acknowledged(tick)) in_a_row = 0;
      }
    }
    return in_a_row;
  }

  bool was_hidden(int slot, int width) const {
    return !attempts_[slot].empty() && attempts_[slot].back().width == width &&
           misses(slot, width) == 0;
  }

  SnapshotFeed& feed_;
  Widths expected_;
  std::array<std::vector<Attempt>, kSlots> attempts_;
};

std::optional<Table> find_table(SnapshotFeed& feed, const Probe& whole, const Table& expected) {
  WidthSearch search(feed, expected);
  const auto still_to_try = [&] {
    std::vector<std::pair<int, int>> slots;
    for (int slot = 0; slot < kSlots && slots.size() < kProbesOnOneBaseline; ++slot) {
      if (const std::optional<int> width = search.next_width(slot))
        slots.emplace_back(slot, *width);
    }
    return slots;
  };
  for (auto slots = still_to_try(); !slots.empty(); slots = still_to_try()) {
    const std::optional<Tick> baseline = feed.settle([&](Tick tick) { return whole.bytes(tick); });
    if (!baseline) return std::nullopt;
    search.try_slots(whole, *baseline, slots);
    if (still_to_try().empty()) feed.linger([] { return false; });
  }
  Widths widths;
  for (int slot = 0; slot < kSlots; ++slot) widths.push_back(search.least_applied(slot));
  const auto [least, most] = std::ranges::minmax(widths);
  if (least < Table::MinBits || most > Table::MaxBits) return std::nullopt;
  return table_of(widths);
}

}  // namespace

ClientPoses find_poses(SnapshotFeed& feed, Probe whole, std::size_t types, const Table& expected) {
  constexpr Word kFurthest = 16;
  const Word listed = whole.wire_index;
  ClientPoses found;
  // Loss can make a type with fewer lanes look like a pose, so only a table ends the search.
  for (Word step = 0; step <= 2 * kFurthest && !found.table; ++step) {
    whole.wire_index = step % 2 == 0 ? listed + step / 2 : listed - (step + 1) / 2;
    if (whole.wire_index >= types) continue;
    whole.entity = feed.new_entity();
    if (!has_lanes_of_a_pose(feed, whole, step == 0 ? 8 : 4)) continue;
    found.table = find_table(feed, whole, expected);
    if (found.table || !found.wire_index) found.wire_index = whole.wire_index;
  }
  return found;
}

}  // namespace posewire::suite
