#include <fmt/format.h>

#include <algorithm>

#include "cases/samples.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

struct Selected {
  std::string name;
  const char* about;
  int joints;
  std::vector<int> selection;
  Rule capture_rule;
};

std::vector<int> scattered(int length, int joints) {
  std::vector<int> selection(length);
  for (int slot = 0; slot < length; ++slot) selection[slot] = (slot * 7 + 3) % joints;
  return selection;
}

std::vector<Selected> selections() {
  std::vector<Selected> all = {
      {"in-order", "slot i is joint i", 3, {0, 1, 2}, "SEL-1"},
      {"reversed", "slots are not joints", 3, {2, 1, 0}, "SEL-1"},
      {"subset", "most joints are left out", 8, {6, 2}, "SEL-1"},
      {"repeated", "a joint is listed twice", 3, {1, 0, 1}, "SEL-1"},
      {"last-joint", "the last joint that the rig has", 4, {3, 0}, "SEL-1"},
      {"past-the-end", "the first joint that the rig lacks", 4, {4, 0}, "SEL-3"},
      {"negative", "negative indices do not count from the end", 4, {-1, 2, -4, 1}, "SEL-3"},
      {"far-outside",
       "indices that are valid once cut to 8 or 16 bits",
       4,
       {257, 65538, INT32_MAX, INT32_MIN, 3},
       "SEL-3"},
      {"empty-rig", "a rig with no joints", 0, {0, 1}, "SEL-3"},
      {"large-rig", "joints beyond the 24th and the 256th", 260, {259, 24, 128, 0}, "SEL-1"}};
  for (const int length : {0, 1, 23, 24, 25, 30, 256, 280}) {
    all.push_back({fmt::format("length-{}", length), "a selection of this length", 31,
                   scattered(length, 31), length < kSlots ? Rule("SEL-4") : Rule("SEL-2")});
  }
  return all;
}

}  // namespace

void add_selection_vectors(VectorSet& set) {
  for (const Selected& selected : selections()) {
    Random random("selection " + selected.name);
    // Not of unit length, so that normalising them, or failing to, shows.
    std::vector<QuaternionBits> rig(selected.joints);
    for (QuaternionBits& joint : rig) {
      Quaternion rotation = to_floats(random_rotation(random));
      for (float& component : rotation) component *= 1.25F;
      joint = to_bits(rotation);
    }
    set.add("selection/capture/" + selected.name, {selected.capture_rule}, selected.about,
            op::Capture{rig, selected.selection});

    Pose pose = distinct_pose(random);
    const auto length = static_cast<int>(selected.selection.size());
    std::vector<int> counts = {length % 256};
    for (const int count : {length - 1, length + 1, 0, kSlots, 255}) {
      const bool is_new = std::find(counts.begin(), counts.end(), count) == counts.end();
      if (is_new && count >= 0 && count <= 255 && selected.joints < 100) counts.push_back(count);
    }
    for (const int count : counts) {
      pose.count = static_cast<std::uint8_t>(count);
      set.add(fmt::format("selection/apply/{}/count-{}", selected.name, count),
              {"SEL-5", "SEL-6", "SEL-7"}, selected.about,
              op::Apply{rig, selected.selection, pose});
    }
  }

  const Quaternion turned = {2 / 9.F, -4 / 9.F, 5 / 9.F, 6 / 9.F};
  set.add("selection/apply/already-posed", {"SEL-5"},
          "a joint that packs to its slot's word still takes the unpacked value",
          op::Apply{
              {to_bits(kIdentity), to_bits(turned)}, {0, 1}, {2, {pack(kIdentity), pack(turned)}}});

  const std::vector<QuaternionBits> odd = {{0, 0, 0, 0},
                                           {0x80000000, 1, 0x807FFFFF, 0xBF800000},
                                           {0x7F800000, 0, 0x7F7FFFFF, 0xFF800000},
                                           {0x7FC00000, 0, 0, 0x3F800000},
                                           to_bits(kIdentity)};
  set.add("selection/capture/degenerate", {"SEL-1"},
          "zero, infinite and NaN joints are packed like any other",
          op::Capture{odd, {0, 1, 2, 3, 4}});
  // Without the NaN: not every language can hold one and keep its bits.
  set.add("selection/apply/degenerate", {"SEL-6"},
          "joints that are not posed keep even -0, subnormals and infinities",
          op::Apply{{odd[0], odd[1], odd[2], odd[4]}, {3}, {1, {pack({2, -4, 5, 6})}}});
}

}  // namespace posewire::suite
