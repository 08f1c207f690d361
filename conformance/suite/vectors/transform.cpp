#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "cases/game_samples.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

Bytes transform_record(Axes axes, const TransformBits& transform) {
  return values_bytes(transform_lanes(axes), to_values(axes, transform.floats()));
}

void add_positions(VectorSet& set) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto encode = [&](const std::string& name, Rule rule, const char* about,
                          const std::array<float, 3>& position) {
    set.add("transform/position/" + name, {rule}, about,
            op::TransformEncode{*Axes::Of(7), TransformBits::of({position})});
  };
  encode("ends", "TRF-2", "both ends, and next to one", {-1000, 1000, 999.98F});
  encode("beyond", "TRF-2", "clamped", {-1000.5F, 1000.5F, 70000});
  encode("huge", "TRF-2", "clamped before any cast", {-kInfinity, kInfinity, 3e38F});
  encode("zeros", "TRF-3", "a tie, which goes up", {0.0F, -0.0F, 1e-45F});
  encode("below-zero", "TRF-3", "the sum in binary64 decides", {-1e-14F, -1e-12F, -1e-6F});
  encode("ties", "TRF-3", "exact ties go up, not to even", {-400, 400, 800});
  TransformBits not_numbers = TransformBits::of({});
  not_numbers.position = {{{0x7FC00000}, {0xFFC00000}, {0x7FFFFFFF}}};
  set.add("transform/position/nan", {"TRF-3"}, "NaN is level 0",
          op::TransformEncode{*Axes::Of(7), not_numbers});

  Random random("positions");
  for (Word number = 0; number < 48; ++number) {
    const Word level = number < 6 ? std::array<Word, 6>{1, 2, 32767, 32769, 65534, 65535}[number]
                                  : static_cast<Word>(random.between(3, 65533));
    const float least = least_position_of(level);
    const float below = std::nextafter(least, -kInfinity);
    encode(fmt::format("boundary-{}", level), "TRF-3", "the floats on both sides of a boundary",
           {below, least, std::nextafter(below, -kInfinity)});
    if (number >= 16) continue;
    encode(fmt::format("near-{}", level), "TRF-2", "a tenth of a level from a boundary",
           {least - 0.003F, least + 0.003F, least + 0.027F});
    const Bytes record =
        values_bytes(transform_lanes(*Axes::Of(7)), {level - 1, level, 65535 - level, 0});
    set.add(fmt::format("transform/level/{}", level), {"TRF-4"}, "levels as positions",
            op::TransformDecode{*Axes::Of(7), record});
  }
  for (int number = 1; number <= 16; ++number) {
    const Lanes lanes = transform_lanes(Axes());
    set.add(fmt::format("transform/any-record/{}", number), {"TRF-5"},
            "any bits decode, to the last bit",
            op::TransformDecode{{}, values_bytes(lanes, random_values(random, lanes))});
  }
}

void add_masks(VectorSet& set) {
  for (const int mask : {0, 16, 31, 256 + 15, -1, INT32_MIN}) {
    set.add(fmt::format("transform/mask/{}/type", mask), {"TRF-9"}, "no mask",
            op::TransformType{mask});
  }
  Random random("masks");
  // No part of it would survive being quantised, packed or normalised.
  const TransformBits held = TransformBits::of({{5000, -0.0F, 1.5F}, {0.25F, -2, 0, 0.5F}, 9});
  for (int mask = 1; mask <= Axes::kAll; ++mask) {
    const Axes axes = *Axes::Of(mask);
    const Rule layout = mask == Axes::kAll ? Rule("TRF-1") : Rule("TRF-10");
    const Rule absent = mask == Axes::kAll ? layout : Rule("TRF-11");
    const std::string id = fmt::format("transform/mask/{}/", mask);
    const TransformBits transform = random_transform(random);
    const Bytes record = transform_record(axes, transform);
    set.add(id + "type", {"TRF-12", layout}, "its name and lanes", op::TransformType{mask});
    set.add(id + "encode", {layout}, "the parts that it has", op::TransformEncode{axes, transform});
    set.add(id + "first", {absent}, "an entity's first record", op::TransformDecode{axes, record});
    set.add(id + "over", {absent}, "over what the entity held",
            op::TransformDecode{axes, record, held});
    set.add(id + "short", {"TRF-8"}, "without its last byte",
            op::TransformDecode{axes, {record.begin(), record.end() - 1}, held});
  }
}

}  // namespace

void add_transform_vectors(VectorSet& set) {
  Random random("transforms");
  for (const int teleports : {0, 1, 2, 127, 128, 200, 254, 255}) {
    TransformBits transform = random_transform(random);
    transform.teleports = static_cast<std::uint8_t>(teleports);
    const std::string id = fmt::format("transform/teleports-{}/", teleports);
    set.add(id + "encode", {"TRF-1", "TRF-2", "TRF-6", "TRF-7"}, "a whole transform",
            op::TransformEncode{{}, transform});
    set.add(id + "decode", {"TRF-1", "TRF-4", "TRF-6", "TRF-7"}, "a whole transform",
            op::TransformDecode{{}, transform_record({}, transform)});
  }
  const auto rotation = [&](const char* name, Rule rule, const Quaternion& given) {
    set.add(fmt::format("transform/rotation/{}", name), {rule}, "it is packed as any rotation is",
            op::TransformEncode{*Axes::Of(8), TransformBits::of({{}, given})});
  };
  rotation("not-unit", "TRF-6", {2, -4, 5, 6});
  rotation("negated", "TRF-6", {0.1F, -0.9F, 0.3F, 0.2F});
  rotation("tie", "TRF-3", {0.5F, 0.5F, 0.5F, 0.5F});
  rotation("zero", "TRF-3", {0, 0, 0, 0});

  Bytes record = transform_record({}, random_transform(random));
  record.push_back(0xFF);
  set.add("transform/trailing", {"BIT-3"}, "a byte after the record",
          op::TransformDecode{{}, record});
  for (const std::size_t size : {9, 6, 1, 0}) {
    record.resize(size);
    set.add(fmt::format("transform/short/{}", size), {"TRF-8"}, "cut short",
            op::TransformDecode{{}, record});
  }
  add_positions(set);
  add_masks(set);
}

}  // namespace posewire::suite
