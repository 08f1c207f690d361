#include <fmt/format.h>

#include <cmath>

#include "cases/samples.hpp"
#include "vectors/found_inputs.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

using Inputs = std::vector<QuaternionBits>;

constexpr std::string_view kAxes = "xyzw";

void add_pack(VectorSet& set, const std::string& name, std::vector<Rule> rules,
              std::string_view about, Inputs inputs) {
  set.add("rotation/pack/" + name, std::move(rules), std::string(about),
          op::Pack{std::move(inputs)});
}

void add_unpack(VectorSet& set, const std::string& name, std::vector<Rule> rules,
                std::string_view about, std::vector<Word> words) {
  set.add("rotation/unpack/" + name, std::move(rules), std::string(about),
          op::Unpack{std::move(words)});
}

Inputs exactly(std::initializer_list<Quaternion> rotations) {
  Inputs inputs;
  for (const Quaternion& rotation : rotations) inputs.push_back(to_bits(rotation));
  return inputs;
}

// Of unit length, with these kept components.
Quaternion with_kept(int selector, const std::array<double, 3>& kept) {
  Quaternion rotation{};
  for (int i = 0; i < 3; ++i) rotation[i < selector ? i : i + 1] = static_cast<float>(kept[i]);
  rotation[selector] =
      static_cast<float>(std::sqrt(1 - kept[0] * kept[0] - kept[1] * kept[1] - kept[2] * kept[2]));
  return rotation;
}

Inputs with_every_sign(const Quaternion& rotation) {
  Inputs inputs;
  for (Word signs = 0; signs < 16; ++signs) {
    QuaternionBits bits = to_bits(rotation);
    for (Word i = 0; i < 4; ++i) bits[i] ^= ((signs >> i) & 1) << 31;
    inputs.push_back(bits);
  }
  return inputs;
}

void add_selectors(VectorSet& set) {
  add_pack(set, "identity", {"ROT-4", "ROT-5"}, "zero lies between two levels, and goes up",
           exactly({kIdentity}));
  add_pack(set, "telling", {"ROT-5"}, "(2, -4, 5, 6) / 9, which tells most dialects apart",
           exactly({{2 / 9.F, -4 / 9.F, 5 / 9.F, 6 / 9.F}}));
  for (int selector = 0; selector < 4; ++selector) {
    add_pack(set, fmt::format("signs/{}", kAxes[selector]), {"ROT-2", "ROT-3", "ROT-5"},
             "this component is dropped, with every choice of signs",
             with_every_sign(with_kept(selector, {0.11, 0.29, 0.47})));
    add_pack(set, fmt::format("axis/{}", kAxes[selector]), {"ROT-2", "ROT-3"},
             "one component is 1 or -1, and the rest 0 or -0",
             with_every_sign(with_kept(selector, {0, 0, 0})));
  }
  for (int number = 0; number < 16; ++number) {
    Random random("random rotations", number);
    Inputs inputs(32);
    for (QuaternionBits& input : inputs) input = random_rotation(random);
    add_pack(set, fmt::format("random/{}", number), {"ROT-2", "ROT-3", "ROT-4", "ROT-5"},
             "ordinary rotations, between levels", inputs);
  }
}

void add_ties(VectorSet& set) {
  for (Word members = 3; members < 16; ++members) {
    const int tied = std::popcount(members);
    if (tied < 2) continue;
    std::string name;
    Quaternion rotation{};
    for (int i = 0; i < 4; ++i) {
      const bool member = ((members >> i) & 1) != 0;
      if (member) name += kAxes[i];
      rotation[i] = member ? static_cast<float>(std::sqrt((1 - 0.04 * (4 - tied)) / tied)) : 0.2F;
    }
    add_pack(set, "tie/" + name, {"ROT-6"}, "these components tie for the largest",
             with_every_sign(rotation));
    Inputs near;
    for (int i = 0; i < 4; ++i) {
      for (const int steps : {-64, -2, -1, 1, 2, 64}) {
        near.push_back(to_bits(rotation));
        near.back()[i] += static_cast<Word>(steps);
      }
    }
    add_pack(set, "near-tie/" + name, {"ROT-2", "ROT-9"},
             "a few units in the last place from a tie", near);
  }
  add_pack(set, "tie/by-normalising", {"ROT-9"}, "unequal components that normalising makes equal",
           found::ties_made_by_normalising());
  add_pack(set, "range/ends", {"ROT-4", "ROT-6"},
           "a kept component is R or -R: the top and bottom levels",
           with_every_sign({0, kRange, 0, kRange}));
  add_pack(set, "range/beyond", {"ROT-4"}, "a kept component rounds to beyond R, and is clamped",
           found::kept_component_beyond_range());
}

// Clear of the wire level's tolerance on both sides of each boundary.
void add_boundaries(VectorSet& set) {
  constexpr int kBoundariesPerCase = 31;
  for (int field = 0; field < 3; ++field) {
    for (int first = 0; first < static_cast<int>(kTopLevel); first += kBoundariesPerCase) {
      Inputs inputs;
      for (int level = first; level < first + kBoundariesPerCase; ++level) {
        for (const double side : {0.497, 0.503}) {
          std::array<double, 3> kept = {0.003, -0.005, 0.007};
          kept[field] = (level + side) * 2 * kRange / kTopLevel - kRange;
          inputs.push_back(to_bits(with_kept((level + field) % 4, kept)));
        }
      }
      add_pack(set, fmt::format("boundaries/{}/from-{}", "abc"[field], first), {"ROT-4"},
               "0.003 of a level to either side of each boundary", inputs);
    }
  }
  Inputs tiny;
  for (Word exponent = 60; exponent < 120; ++exponent) {
    for (const Word sign_and_half : {0U, 0x00400000U, 0x80000000U, 0x80400000U})
      tiny.push_back({sign_and_half | exponent << 23, 0, 0, 0x3F800000});
  }
  add_pack(set, "boundaries/zero", {"ROT-9"},
           "ever closer to the boundary at 0, until binary64 cannot tell", tiny);
  for (const found::Quaternions& found : found::pack_arithmetic()) {
    add_pack(set, "arithmetic/" + std::string(found.name), {"ROT-9"}, found.about, found.inputs);
  }
}

void add_lengths(VectorSet& set) {
  const auto scaled = [](std::initializer_list<float> scales) {
    Random random("lengths");
    Inputs inputs;
    for (const float scale : scales) {
      Quaternion rotation = to_floats(random_rotation(random));
      for (float& component : rotation) component *= scale;
      inputs.push_back(to_bits(rotation));
    }
    return inputs;
  };
  add_pack(set, "length/plain", {"ROT-1"}, "not of unit length",
           exactly({{2, 4, 8, 16}, {0.1F, 0.2F, -0.3F, 0.1F}}));
  add_pack(set, "length/drifted", {"ROT-1"},
           "nearly of unit length, which is no reason to skip normalising",
           scaled({0.9F, 1.1F, 0.99F, 1.01F, 0.998F, 1.002F, 0.9995F, 1.0005F, 0.9999F, 1.0001F}));
  Inputs crossing;
  for (const double drift : {4e-6, -4e-6, 2e-5, -2e-5}) {
    const double level = drift > 0 ? 1000.4988 : 1000.5012;
    Quaternion rotation = with_kept(3, {level * 2 * kRange / kTopLevel - kRange, 0.003, -0.005});
    for (float& component : rotation) component = static_cast<float>(component * (1 + drift));
    crossing.push_back(to_bits(rotation));
  }
  add_pack(set, "length/barely-drifted", {"ROT-1", "ROT-4"},
           "a few millionths from unit length, which is enough to cross a boundary", crossing);
  add_pack(set, "length/extreme", {"ROT-1"}, "very short and very long, but still rotations",
           scaled({2e-5F, 1e-4F, 9e-4F, 1e-2F, 1e3F, 1e9F, 9e14F}));
  add_pack(set, "length/huge", {"ROT-9"}, "the squared length just fits a binary32",
           scaled({1e16F, 1e18F, 1.8e19F}));
  add_pack(set, "length/overflow", {"ROT-8"}, "the squared length overflows",
           scaled({1.9e19F, 1e25F, 3e38F}));
  add_pack(set, "length/overflow-tie", {"ROT-8"}, "every component becomes 0",
           exactly({{1e30F, 0, 1e30F, 0}, {0, 0, 0, -3.4028235e38F}}));
  add_pack(set, "length/zero", {"ROT-7"}, "the zero quaternion", with_every_sign({0, 0, 0, 0}));
  add_pack(set, "length/tiny", {"ROT-7"}, "too short to have a direction",
           scaled({9e-7F, 1e-7F, 1e-12F, 1e-20F, 1e-30F, 1e-40F}));
  add_pack(set, "length/barely", {"ROT-7"}, "just long enough to have a direction",
           scaled({1.1e-6F, 2e-6F, 9e-6F}));
  add_pack(set, "length/threshold", {"ROT-7"},
           "a squared length of exactly T, then of one step less",
           found::squared_length_at_threshold());
  add_pack(set, "length/subnormal", {"ROT-4"}, "subnormal components beside a normal one",
           {{1, 0x807FFFFF, 0x80000001, 0x3F800000}});
}

void add_non_finite(VectorSet& set) {
  constexpr Word kOne = 0x3F800000;
  const std::vector<std::pair<std::string_view, Word>> values = {{"nan", 0x7FC00000},
                                                                 {"negative-nan", 0xFFC00000},
                                                                 {"signalling-nan", 0x7F800001},
                                                                 {"infinity", 0x7F800000},
                                                                 {"negative-infinity", 0xFF800000}};
  for (const auto& [name, bits] : values) {
    Inputs inputs = {{bits, bits, bits, bits}, {bits, 0, bits, 0}, {0x7F800000, 0, 0, bits}};
    for (int i = 0; i < 4; ++i) {
      for (QuaternionBits input : {QuaternionBits{0, 0, 0, kOne},
                                   QuaternionBits{0xBF000000, 0x3E800000, 0xBE000000, kOne}}) {
        input[i] = bits;
        inputs.push_back(input);
      }
    }
    add_pack(set, fmt::format("non-finite/{}", name), {"ROT-8"},
             "it runs through the ordinary steps, in each component", inputs);
  }
}

void add_words(VectorSet& set) {
  const std::vector<Rule> ordinary = {"ROT-5", "ROT-10", "ROT-11", "ROT-13"};
  add_unpack(set, "identity", ordinary, "no level is exactly zero", {pack(kIdentity)});
  constexpr Word kLevelsPerCase = 32;
  for (int field = 0; field < 3; ++field) {
    for (Word first = 0; first <= kTopLevel; first += kLevelsPerCase) {
      std::vector<Word> words;
      for (Word level = first; level < first + kLevelsPerCase; ++level) {
        Fields fields{(level + field) % 4, {400 + level % 97, 650 - level % 89, 470 + level % 83}};
        fields.levels[field] = level;
        words.push_back(join_fields(fields, 10));
      }
      add_unpack(set, fmt::format("levels/{}/from-{}", "abc"[field], first), ordinary,
                 "every level of this field", words);
    }
  }
  for (Word selector = 0; selector < 4; ++selector) {
    std::vector<Word> words;
    for (const Word a : {0, 511, 512, 1023}) {
      for (const Word b : {0, 511, 512, 1023}) {
        for (const Word c : {0, 511, 512, 1023})
          words.push_back(join_fields({selector, {a, b, c}}, 10));
      }
    }
    add_unpack(set, fmt::format("corners/{}", kAxes[selector]), {"ROT-10", "ROT-12"},
               "the lowest, middle and highest levels; many are no rotation", words);
  }
  add_unpack(set, "all-ones", {"ROT-12"}, "the squares sum to 1.5", {0xFFFFFFFF});
  add_unpack(set, "all-zeros", {"ROT-12"}, "what an unused slot holds", {0});
  for (const found::Words& found : found::sums_next_to_one())
    add_unpack(set, "sum/" + std::string(found.name), {"ROT-13"}, found.about, found.inputs);
  for (const found::Words& found : found::unpack_arithmetic())
    add_unpack(set, "arithmetic/" + std::string(found.name), {"ROT-13"}, found.about, found.inputs);
}

}  // namespace

void add_rotation_vectors(VectorSet& set) {
  add_selectors(set);
  add_ties(set);
  add_boundaries(set);
  add_lengths(set);
  add_non_finite(set);
  add_words(set);
}

}  // namespace posewire::suite
