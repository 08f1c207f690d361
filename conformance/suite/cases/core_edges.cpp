#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "cases/edges.hpp"
#include "cases/samples.hpp"
#include "protocol/reference_codec.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

void add_table_edges(EdgeCases& cases) {
  for (const int bits : kLowBits) {
    for (const int width : {6 + (1 << bits), 6 - (1 << bits)}) {
      const std::string name = fmt::format("{}{}", width < 0 ? "minus-" : "", std::abs(width));
      const char* about = "a width whose low bits are those of 6";
      cases.add("table/low-bits/uniform-" + name, {"TAB-2"}, about, op::Table{{}, width});
      cases.add("table/low-bits/list-" + name, {"TAB-2"}, about, op::Table{{6, width, 6}});
    }
  }
  cases.add("table/low-bits/length-259", {"TAB-3"}, "a length whose low byte is 3",
            op::Table{Widths(259, 6)});
}

// Two names whose ids agree in their low bits, the larger id first.
std::vector<TypeEntry> near_twins(int bits) {
  std::map<Word, int> seen;
  const auto name = [](int number) { return fmt::format("Game.Type{}", number); };
  const auto id = [&](int number) { return type_id(to_utf16(name(number))); };
  for (int number = 0;; ++number) {
    const auto [twin, is_new] = seen.emplace(id(number) & ((1U << bits) - 1), number);
    if (is_new) continue;
    const bool falls = id(twin->second) > id(number);
    return {{{}, name(falls ? twin->second : number)}, {{}, name(falls ? number : twin->second)}};
  }
}

void add_identity_edges(EdgeCases& cases) {
  for (const int bits : kLowBits) {
    cases.add(fmt::format("identity/low-bits/ids-{}", bits), {"IDN-6"},
              "two ids that agree in their low bits", op::Manifest{near_twins(bits)});
  }
  for (const std::size_t count : {2, 17, 33, 41, 65, 129, 257, 300}) {
    op::Manifest manifest;
    for (std::size_t i = 0; i < count; ++i) manifest.types.push_back({{}, fmt::format("T{}", i)});
    cases.add(fmt::format("identity/many/{}", count), {"IDN-6"}, "a registry of this many types",
              manifest);
    manifest.types.back() = manifest.types.front();
    if (count % 2 != 0)
      cases.add(fmt::format("identity/many/{}-last-twice", count), {"IDN-7"},
                "the last type repeats the first", manifest);
  }
  for (const std::size_t length : {127, 128, 255, 256, 257, 1025}) {
    cases.add(fmt::format("identity/name/length-{}", length), {"IDN-3"}, "every character counts",
              op::TypeId{std::string(length - 1, 'n') + 'x'});
  }
}

void add_record_edges(EdgeCases& cases) {
  Random random("record edges");
  const Widths widths(kSlots, 5);
  const Table table = table_of(widths);
  const Record record = to_record(table, distinct_pose(random));
  const auto padded = [](Bytes bytes) {
    bytes.resize(256 + 3, 0x55);
    return bytes;
  };
  const char* about = "a length whose low byte is too short";
  const Bytes baseline = record_bytes(table, record);
  cases.add("record/low-bits/length-259", {"BIT-3"}, about, op::Decode{widths, padded(baseline)});
  cases.add("delta/low-bits/length-259", {"BIT-3"}, about,
            op::DeltaDecode{widths, padded(baseline),
                            padded(delta_bytes(table, make_delta({}, record)))});
  for (const int bits : kLowBits) {
    Pose pose = distinct_pose(random);
    const Bytes before = record_bytes({}, to_record({}, pose));
    for (Word& word : pose.packed) word ^= 1U << bits;
    cases.add(fmt::format("delta/low-bits/lanes-{}", bits), {"DEL-1"},
              "lanes that agree in their low bits",
              op::DeltaEncode{{}, before, record_bytes({}, to_record({}, pose))});
  }
}

void add_selection_edges(EdgeCases& cases) {
  Random random("selection edges");
  std::vector<QuaternionBits> rig(3);
  for (QuaternionBits& joint : rig) joint = random_rotation(random);
  Pose pose = distinct_pose(random);
  std::vector<int> absent = {0};
  for (const int bits : kLowBits) absent.insert(absent.end(), {1 + (1 << bits), 2 - (1 << bits)});
  const char* about = "joints that the rig lacks, with the low bits of joints that it has";
  cases.add("selection/low-bits/capture", {"SEL-3"}, about, op::Capture{rig, absent});
  cases.add("selection/low-bits/apply", {"SEL-6"}, about, op::Apply{rig, absent, pose});

  const std::vector<int> long_selection(256 + 3, 1);
  pose.count = 3;
  about = "a length whose low byte is 3";
  cases.add("selection/low-bits/length-259/capture", {"SEL-2"}, about,
            op::Capture{rig, long_selection});
  cases.add("selection/low-bits/length-259/apply", {"SEL-7"}, about,
            op::Apply{rig, long_selection, pose});

  rig[1] = {0x7F800001, 0xFFA00000, 0x7FBFFFFF, 0x7FC00001};
  rig[2] = {0x80000000, 1, 0xFF800000, 0xFF800001};
  cases.add("selection/apply/signalling-nan", {"SEL-6"},
            "joints that are not posed keep every bit, even of a signalling NaN",
            op::Apply{rig, {0}, pose});
}

}  // namespace

EdgeCases core_edges() {
  EdgeCases cases;
  add_table_edges(cases);
  add_record_edges(cases);
  add_identity_edges(cases);
  add_selection_edges(cases);
  return cases;
}

}  // namespace posewire::suite
