#include "cases/game_samples.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "cases/samples.hpp"
#include "protocol/game_reference.hpp"

namespace posewire::suite {
namespace {

class MixedScripter {
 public:
  explicit MixedScripter(const MixedPlan& plan) : plan_(plan), random_(plan.seed) {
    for (int i = 0; i < plan.types; ++i) request_.types.push_back(some_type(i));
    request_.types.push_back({"Game.Items.Lists", {}});
    const int place = random_.below(request_.types.size());
    std::swap(request_.types.back(), request_.types[place]);
    types_ = lanes_by_index(request_.types);
    tick_ = random_.percent(30) ? 0 - static_cast<Tick>(random_.below(12)) : random_.word();
  }

  op::MixedReceive finish() {
    for (int i = 0; i < plan_.snapshots; ++i) {
      const bool stale = i > 0 && random_.percent(8);
      request_.snapshots.push_back(stale ? request_.snapshots[random_.below(i)]
                                         : snapshot_bytes(types_, next_snapshot()));
    }
    if (plan_.ends_badly) request_.snapshots.push_back(faulty_snapshot());
    return request_;
  }

 private:
  MixedType some_type(int number) {
    const std::string name = "Game.Type" + std::to_string(random_.below(1000) * 10 + number);
    if (number > 0 && random_.percent(25)) return {name, request_.types.back().lanes};
    if (!random_.percent(35)) return {name, random_lanes(random_, random_.between(1, 5))};
    const BuiltInType& known =
        built_in_types()[(plan_.seed + 3 * number) % built_in_types().size()];
    return {std::string(known.name), known.lanes};
  }

  Entity some_entity() {
    constexpr std::array<Entity, 6> kNumbers = {7, 0, 128, 0xFFFFFFFF, 263, 65543};
    return kNumbers[random_.below(plan_.entities) % kNumbers.size()];
  }

  Word some_index() {
    const auto index = static_cast<Word>(random_.below(types_.size()));
    return types_[index].empty() ? some_index() : index;
  }

  MixedEntry some_entry() {
    MixedEntry entry{some_entity()};
    entry.wire_index = some_index();
    const Lanes& lanes = types_[entry.wire_index];
    if (random_.percent(20)) entry.age = random_.below(4);
    std::deque<Tick>& history = histories_[{entry.entity, entry.wire_index}];
    const Tick captured = tick_ - entry.age.value_or(0);
    std::vector<Word> distances;
    for (const Tick each : history) {
      if (captured - each - 1 < kMaxDistance) distances.push_back(captured - each);
    }
    if (distances.empty() || random_.percent(20)) {
      entry.body = random_values(random_, lanes);
    } else {
      const Word distance = distances[random_.percent(40) ? 0 : random_.below(distances.size())];
      entry.body = BaselineChanges{distance, random_changes(random_, lanes)};
    }
    history.push_back(captured);
    if (history.size() > kHistoryLength) history.pop_front();
    return entry;
  }

  MixedSnapshot next_snapshot() {
    tick_ += random_.percent(85) ? 1 : 3;
    MixedSnapshot snapshot{tick_};
    if (random_.percent(6)) {
      const Entity gone = snapshot.removals.emplace_back(some_entity());
      std::erase_if(histories_, [&](const auto& each) { return each.first.first == gone; });
    }
    for (int left = random_.below(6); left > 0; --left) snapshot.entries.push_back(some_entry());
    return snapshot;
  }

  // Or one that only may be: the reference tells.
  Bytes faulty_snapshot() {
    MixedSnapshot snapshot = next_snapshot();
    MixedEntry& last = snapshot.entries.emplace_back(some_entry());
    const int fault = random_.below(4);
    TypeLanes written = types_;
    if (fault == 0) {
      const auto distance = static_cast<Word>(random_.between(1, kMaxDistance));
      last.body = BaselineChanges{distance, Changes(types_[last.wire_index].size())};
    } else if (fault == 1) {
      written.emplace_back();  // an index outside the registry, or one whose lanes are unknown
      const auto unknown = std::ranges::find(written, Lanes()) - written.begin();
      last = {last.entity,
              static_cast<Word>(random_.percent(70) ? unknown : types_.size()),
              {},
              Values()};
    }
    Bytes bytes = snapshot_bytes(written, snapshot);
    if (fault == 2) bytes.resize(random_.below(bytes.size()));
    if (fault == 3) bytes.push_back(0xFF);
    return bytes;
  }

  MixedPlan plan_;
  Random random_;
  op::MixedReceive request_;
  TypeLanes types_;
  Tick tick_ = 0;
  std::map<MixedReceiver::Key, std::deque<Tick>> histories_;
};

}  // namespace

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

op::MixedReceive mixed_script(const MixedPlan& plan) { return MixedScripter(plan).finish(); }

}  // namespace posewire::suite
