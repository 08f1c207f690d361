#include <fmt/format.h>

#include "cases/game_samples.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

void add_lanes_pair(VectorSet& set, const std::string& id, const std::vector<Rule>& rules,
                    const char* about, const Lanes& lanes, const Values& before,
                    const Values& after) {
  const Bytes baseline = values_bytes(lanes, before);
  set.add(id + "/encode", rules, about,
          op::LanesEncode{lanes, baseline, values_bytes(lanes, after)});
  set.add(
      id + "/decode", {rules[0]}, about,
      op::LanesDecode{lanes, baseline, changes_bytes(lanes, make_changes(lanes, before, after))});
}

// Each limit of each size, from both sides, in a lane of its own.
void add_size_limits(VectorSet& set, Lane lane) {
  Values before;
  Values after;
  for (const std::int64_t reach : {2, 8, 128, 32768}) {
    for (const std::int64_t d : {reach - 1, reach, -reach, -reach - 1}) {
      if (std::max(d, -d) > top_of(lane)) continue;
      before.push_back(d > 0 ? 0 : top_of(lane));
      after.push_back(static_cast<Word>(before.back() + d));
    }
  }
  add_lanes_pair(set, fmt::format("lanes/sizes/{}o", lane.bits), {"LAN-3", "LAN-5"},
                 "differences on both sides of each size's limits", Lanes(before.size(), lane),
                 before, after);
}

void add_lenient_decoding(VectorSet& set, Lane lane) {
  const Word top = top_of(lane);
  const auto decode = [&](const char* name, Rule rule, const char* about, Word old_value,
                          Change change) {
    // The lane after it shows a field of the wrong length, or a sum that spills.
    const Lanes lanes = {lane, {7}, {5}};
    set.add(fmt::format("lanes/{}/{}o/size-{}", name, lane.bits, change.size), {rule}, about,
            op::LanesDecode{lanes, values_bytes(lanes, {old_value, 0, 0}),
                            changes_bytes(lanes, {change, std::nullopt, Change{21}})});
  };
  for (Word size = 0; size < Change::kWhole; ++size) {
    const Word largest = top_of({field_bits(lane, size)});
    decode("wraps-up", "LAN-6", "the largest rise, from the top", top, {largest - 1, size});
    decode("wraps-down", "LAN-6", "the largest fall, from 0", 0, {largest, size});
    decode("no-difference", "LAN-7", "a difference of 0", 77, {0, size});
    if (size > 0) decode("larger-size", "LAN-7", "-2 in more bits than it needs", 77, {3, size});
  }
  decode("no-difference", "LAN-7", "the old value again", 77, {77});
  decode("larger-size", "LAN-7", "+1 as a new value", 77, {78});
}

void add_short_and_long_input(VectorSet& set) {
  const Lanes lanes = *parse_lanes("6 12o 32o 3o 17o 9");
  const Values before = {1, 2, 3, 4, 5, 6};
  const Values after = {9, 1, 0x12345678, 4, 3000, 300};
  const Bytes baseline = values_bytes(lanes, before);
  const Bytes current = values_bytes(lanes, after);
  const Bytes delta = changes_bytes(lanes, make_changes(lanes, before, after));
  const auto first = [](Bytes bytes, std::size_t size) {
    bytes.resize(size);
    return bytes;
  };
  for (std::size_t size = 0; size < delta.size(); ++size) {
    set.add(fmt::format("lanes/short/delta-of-{}", size), {"LAN-8"}, "a delta that is cut short",
            op::LanesDecode{lanes, baseline, first(delta, size)});
  }
  const Bytes short_baseline = first(baseline, baseline.size() - 1);
  set.add("lanes/short/baseline/decode", {"LAN-8"}, "the delta replaces what the baseline lacks",
          op::LanesDecode{lanes, short_baseline, delta});
  set.add("lanes/short/baseline/encode", {"LAN-8"}, "a baseline that is cut short",
          op::LanesEncode{lanes, short_baseline, current});
  set.add("lanes/short/current", {"LAN-8"}, "a current record that is cut short",
          op::LanesEncode{lanes, baseline, first(current, current.size() - 1)});

  const auto dirty = [](Bytes bytes) {
    bytes.back() |= 0x80;
    bytes.push_back(0xFF);
    return bytes;
  };
  set.add("lanes/trailing/encode", {"BIT-3"}, "padding and bytes after the records",
          op::LanesEncode{lanes, dirty(baseline), dirty(current)});
  set.add("lanes/trailing/decode", {"BIT-3"}, "padding and bytes after the baseline and the delta",
          op::LanesDecode{lanes, dirty(baseline), dirty(delta)});
}

}  // namespace

void add_lanes_vectors(VectorSet& set) {
  for (int bits = 1; bits <= 32; ++bits) {
    const Lane offset = {bits, true};
    const Word top = top_of(offset);
    const Values before = {0, top, top, top / 2};
    const Values after = {1, top, 0, top};
    add_lanes_pair(set, fmt::format("lanes/plain/{}", bits), {"LAN-1"},
                   "plain lanes, equal and changed", Lanes(4, {bits}), before, after);
    if (!has_sizes(offset)) {
      add_lanes_pair(set, fmt::format("lanes/narrow/{}o", bits), {"LAN-2"}, "too narrow for a size",
                     Lanes(4, offset), before, after);
      continue;
    }
    add_size_limits(set, offset);
    add_lanes_pair(set, fmt::format("lanes/ends/{}o", bits), {"LAN-3", "LAN-4"},
                   "from one end to the other is not a small step", Lanes(3, offset),
                   {top, 0, top - 3}, {0, top, 100});
  }
  for (const int bits : {9, 12, 16, 17, 32}) add_lenient_decoding(set, {bits, true});
  add_short_and_long_input(set);
  add_lanes_pair(set, "lanes/none", {"LAN-1"}, "no lanes", {}, {}, {});
  add_lanes_pair(set, "lanes/most", {"LAN-3"}, "the longest delta that the protocol has",
                 Lanes(kMaxLanes, {32, true}), Values(kMaxLanes, 0), Values(kMaxLanes, 0x89ABCDEF));
  Random random("lanes");
  for (int number = 1; number <= 24; ++number) {
    const Lanes lanes = random_lanes(random, 1 + number / 2);
    const Values before = random_values(random, lanes);
    const Values after = moved_values(random, lanes, before);
    add_lanes_pair(set, fmt::format("lanes/random/{}", number), {"LAN-1"}, "lanes of both kinds",
                   lanes, before, after);
  }
}

}  // namespace posewire::suite
