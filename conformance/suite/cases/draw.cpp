#include "cases/draw.hpp"

#include <algorithm>
#include <cmath>

#include "cases/samples.hpp"
#include "support/unicode.hpp"

namespace posewire::suite {
namespace {

// Each byte is a signed component, so small words are simple rotations and 0 is the identity.
// `crowded` puts all four near 0.5, where the error is largest.
Quaternion rotation_from(Word word, bool crowded) {
  if (word == 0) return kIdentity;
  std::array<double, 4> point{};
  double squared_length = 0;
  for (double& component : point) {
    component = static_cast<std::int8_t>(word & 0xFF);
    if (crowded) component += component < 0 ? -1500 : 1500;
    squared_length += component * component;
    word >>= 8;
  }
  Quaternion rotation{};
  for (std::size_t i = 0; i < 4; ++i)
    rotation[i] = static_cast<float>(point[i] / std::sqrt(squared_length));
  return rotation;
}

QuaternionBits awkward_quaternion(Word seed, int style) {
  constexpr std::array<Word, 10> kSpecial = {0,          0x80000000, 0x3F800000, 0xBF800000,
                                             0x7FC00000, 0x7F800000, 0xFF800000, 1,
                                             0x7F7FFFFF, 0x358637BD};
  Random random(seed);
  Quaternion rotation = to_floats(random_rotation(random));
  if (style == 1) {
    const int exponent = random.between(-24, 66);
    const auto scale = static_cast<float>(std::ldexp(1.5 + random.signed_unit() / 2, exponent));
    for (float& component : rotation) component *= scale;
  } else if (style == 2) {  // two nearly tie for the largest
    const int first = random.below(4);
    const float magnitude = 0.75F + std::abs(rotation[first]);
    rotation[first] = magnitude;
    const Word nearby = std::bit_cast<Word>(magnitude) + random.below(3);
    const int second = (first + random.between(1, 3)) % 4;
    rotation[second] = std::bit_cast<float>(nearby ^ (random.word() & 0x80000000));
  } else if (style == 3) {  // on a level boundary
    const int dropped = random.below(4);
    double sum = 0;
    for (float& component : rotation) {
      component =
          static_cast<float>((random.between(200, 822) + 0.5) * 2 * kRange / kTopLevel - kRange);
      if (&component != &rotation[dropped]) sum += double{component} * component;
    }
    // Its length has drifted, as after a few multiplications, or not at all.
    rotation[dropped] = static_cast<float>(std::sqrt(1 - sum) + random.between(-2, 2) * 2e-7);
  }
  QuaternionBits bits = to_bits(rotation);
  for (Word& component : bits) {
    if (style == 4 && random.percent(50)) component = kSpecial[random.below(kSpecial.size())];
    if (style == 5) component = random.word();
  }
  return bits;
}

}  // namespace

int Draw::width() {
  if (layout != nullptr && layout->table)
    return layout->table->widths()[between(0, kSlots - 1)].bits();
  return Table::MaxBits - between(0, Table::MaxBits - Table::MinBits);
}

Widths Draw::widths() {
  if (layout != nullptr && layout->table) return widths_of(*layout->table);
  Widths widths = numbers(kSlots, 0, Table::MaxBits - Table::MinBits);
  for (int& width : widths) width = Table::MaxBits - width;
  // Drawn last, so that a uniform table can shrink to one slot of its width.
  if (one_in(8) && !widths.empty()) widths = Widths(kSlots, widths[0]);
  return widths;
}

op::Table Draw::any_spelling() {
  constexpr std::array kInvalid = {3,  11,      0,          -1,        12,       16,
                                   32, 256 + 4, 65536 + 10, INT32_MIN, INT32_MAX};
  const auto invalid_width = [&] { return kInvalid[between(0, kInvalid.size() - 1)]; };
  const int style = between(0, 7);
  if (style == 1) return {{}, width()};
  if (style == 2) return {{}, invalid_width()};
  Widths list = widths();
  if (style == 3) {
    const int extra = between(1, 40);
    list.resize(kSlots + extra, width());
  }
  if (style == 4) {
    const std::size_t slot = between(0, kSlots - 1);
    list.resize(std::max(list.size(), slot + 1), Table::MaxBits);
    list[slot] = invalid_width();
  }
  return {list, std::nullopt};
}

std::vector<QuaternionBits> Draw::rotations(std::size_t most_items) {
  const bool crowded = one_in(4);
  std::vector<QuaternionBits> drawn;
  for (const Word word : words(most_items)) drawn.push_back(to_bits(rotation_from(word, crowded)));
  if (drawn.empty()) drawn.push_back(to_bits(kIdentity));
  return drawn;
}

std::vector<QuaternionBits> Draw::any_quaternions(std::size_t most_items) {
  const int style = between(0, 6) - 1;
  if (style < 0) return rotations(most_items);
  std::vector<QuaternionBits> drawn;
  for (const Word seed : words(most_items)) drawn.push_back(awkward_quaternion(seed, style));
  return drawn;
}

Pose Draw::any_pose() {
  Pose pose;
  const std::vector<Word> packed = words(kSlots);
  std::copy(packed.begin(), packed.end(), pose.packed.begin());
  pose.count = static_cast<std::uint8_t>(between(0, one_in(4) ? 255 : kSlots));
  return pose;
}

Pose Draw::changed(Pose pose) {
  const bool one_bit = one_in(3);
  for (const Word change : words(one_in(4) ? 4 * kLanes : 6)) {
    Random random(change);
    const std::size_t lane = change % kLanes;
    if (lane == kSlots) {
      pose.count ^= static_cast<std::uint8_t>(1 << random.below(8));
    } else {
      pose.packed[lane] ^= one_bit ? Word{1} << random.below(32) : random.word();
    }
  }
  return pose;
}

Bytes Draw::damaged(Bytes bytes) {
  const int style = between(0, 9);
  const auto size = static_cast<int>(bytes.size());
  if (style == 6) bytes.resize(between(0, size - 1));
  if (style == 7) bytes.pop_back();
  if (style == 8) {
    const int extra = between(1, 9);
    bytes.resize(size + extra, static_cast<std::uint8_t>(between(0, 255)));
  }
  if (style == 9) {
    const int bit = between(0, size * 8 - 1);
    bytes[bit / 8] ^= static_cast<std::uint8_t>(1 << (bit % 8));
  }
  return bytes;
}

Bytes Draw::cut_short(Bytes bytes, std::size_t bits) {
  const int most = std::max(static_cast<int>(std::min(bytes.size(), (bits + 7) / 8)) - 1, 0);
  bytes.resize(one_in(2) ? between(0, most) : most);
  return bytes;
}

std::string Draw::name() {
  // Where each range starts, and its size: ASCII, Latin, the rest of the BMP, and beyond.
  constexpr std::array<std::array<Word, 2>, 6> kRanges = {
      {{'a', 26}, {' ', 95}, {0x80, 0x780}, {0x800, 0xD000}, {0xE000, 0x1FFE}, {0x10000, 0xFFFFE}}};
  const std::size_t ranges = one_in(2) ? kRanges.size() : 2;
  std::string name;
  for (const Word word : words(one_in(10) ? 300 : 24)) {
    const auto [first, size] = kRanges[(word >> 24) % ranges];
    append_utf8(name, first + word % size);
  }
  return name;
}

std::vector<int> Draw::selection(std::size_t joints) {
  const auto present = static_cast<int>(joints);
  std::vector<int> selection = numbers(one_in(3) ? kSlots + 6 : 8, 0, present + 3);
  for (int& joint : selection) {
    if (joint == present + 1) joint = -1;
    if (joint == present + 2) joint = INT32_MIN;
    if (joint == present + 3) joint = 65536;
  }
  return selection;
}

ScriptPlan Draw::script_plan(int most_entities, std::size_t most_steps) {
  constexpr std::array<Tick, 4> kFirstTicks = {1, 0xFFFFFFF0, 0x7FFFFFF0, 0};
  ScriptPlan plan{widths()};
  for (int name = between(0, 3); name > 0; --name)
    plan.names.push_back("Game.Type" + std::to_string(name));
  // A fuzzer can find a table whose id is one of theirs.
  if (!registry_of(connection_types(plan.widths, plan.names))) plan.names.clear();
  plan.first_tick = kFirstTicks[between(0, kFirstTicks.size() - 1)];
  plan.entities = between(1, most_entities);
  plan.step_seeds = words(most_steps);
  return plan;
}

}  // namespace posewire::suite
