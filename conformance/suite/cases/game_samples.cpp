#include "cases/game_samples.hpp"

#include <algorithm>

#include "cases/samples.hpp"

namespace posewire::suite {

Lanes random_lanes(Random& random, int count) {
  constexpr std::array kTelling = {1, 8, 9, 10, 16, 17, 31, 32};
  Lanes lanes(count);
  for (Lane& lane : lanes) {
    lane.bits =
        random.percent(50) ? kTelling[random.below(kTelling.size())] : random.between(1, 32);
    lane.offset = random.percent(70);
  }
  return lanes;
}

Values random_values(Random& random, const Lanes& lanes) {
  Values values;
  for (const Lane lane : lanes) {
    const Word value =
        random.percent(25) ? static_cast<Word>(random.between(-4, 3)) : random.word();
    values.push_back(value & top_of(lane));
  }
  return values;
}

Values moved_values(Random& random, const Lanes& lanes, Values values) {
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (random.percent(25)) continue;
    const int reach = std::array{8, 128, 32768, 1 << 30}[random.below(4)];
    const int step = random.percent(40) ? reach - random.between(-1, 1) : random.below(reach);
    values[i] =
        (values[i] + static_cast<Word>(random.percent(50) ? step : -step)) & top_of(lanes[i]);
  }
  return values;
}

Changes random_changes(Random& random, const Lanes& lanes) {
  Changes changes(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (random.percent(35)) continue;
    const Word size = has_sizes(lanes[i]) ? static_cast<Word>(random.below(4)) : Change::kWhole;
    const Word field =
        random.percent(15) ? static_cast<Word>(random.between(-2, 1)) : random.word();
    changes[i] = Change{field & top_of({field_bits(lanes[i], size)}), size};
  }
  return changes;
}

TransformBits random_transform(Random& random) {
  Transform transform{{}, to_floats(random_rotation(random))};
  for (float& axis : transform.position) axis = static_cast<float>(1000 * random.signed_unit());
  transform.teleports = static_cast<std::uint8_t>(random.below(256));
  return TransformBits::of(transform);
}

float least_position_of(Word level) {
  // As signed integers, with the negative ones turned round, floats are in order.
  const auto float_at = [](std::int64_t place) {
    return std::bit_cast<float>(static_cast<Word>(place < 0 ? 0x80000000 - place : place));
  };
  std::int64_t reaches = std::bit_cast<Word>(kPositionScale.range);
  std::int64_t falls_short = -reaches;
  while (reaches - falls_short > 1) {
    const std::int64_t middle = (reaches + falls_short) / 2;
    (kPositionScale.quantise(float_at(middle)) >= level ? reaches : falls_short) = middle;
  }
  return float_at(reaches);
}

std::vector<MixedType> random_types(Random& random, int count) {
  std::vector<MixedType> types;
  const int first_built_in = random.below(built_in_types().size());
  for (int number = 0; number < count; ++number) {
    MixedType type{"Game.Type" + std::to_string(random.below(1000) * 10 + number)};
    if (number > 0 && random.percent(25)) {
      type.lanes = types.back().lanes;
    } else if (random.percent(35)) {
      const BuiltInType& known =
          built_in_types()[(first_built_in + number) % built_in_types().size()];
      type = {std::string(known.name), known.lanes};
    } else {
      type.lanes = random_lanes(random, random.between(1, 5));
    }
    types.push_back(type);
  }
  types.insert(types.begin() + random.below(types.size() + 1), {"Game.Items.Lists", {}});
  return types;
}

}  // namespace posewire::suite
