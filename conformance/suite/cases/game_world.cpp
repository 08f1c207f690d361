#include "cases/game_world.hpp"

#include <algorithm>
#include <map>

#include "cases/game_samples.hpp"
#include "cases/samples.hpp"
#include "protocol/game_types.hpp"
#include "protocol/reference_codec.hpp"
#include "support/sorting.hpp"

namespace posewire::suite {
namespace {

// In the order of built_in_types().
enum Component : std::size_t { spawn, parent, parameters, animator, transform, bones, body, audio };

class GameWorld {
 public:
  GameWorld(Random& random, const Table& table)
      : random_(random),
        table_(table),
        axes_(random.percent(50) ? Axes() : *Axes::Of(random.between(1, Axes::kAll))) {
    for (const BuiltInType& type : built_in_types())
      types_.push_back({std::string(type.name), type.lanes});
    types_[transform] = {transform_name(axes_), transform_lanes(axes_)};
    types_[bones] = {type_name(table), pose_lanes(table)};
    indices_ = wire_indices(types_);
  }

  std::vector<Request> play(int steps) {
    op::MixedReceive script{types_};
    const TypeLanes lanes = lanes_by_index(types_);
    for (Tick tick = 100; std::ssize(script.snapshots) < steps; ++tick) {
      MixedSnapshot snapshot{tick};
      if (actors_.size() > 2 && random_.percent(20)) {
        snapshot.removals = {some_entity()};
        actors_.erase(snapshot.removals[0]);
        last_gone_ = snapshot.removals[0];
      }
      // A sender repeats a removal until it is acknowledged, and a game may use a number again.
      if (last_gone_ != 0 && !actors_.contains(last_gone_) && random_.percent(30))
        snapshot.removals.push_back(last_gone_);
      while (actors_.size() < 2 || random_.percent(12)) add_actor();
      for (auto& [entity, actor] : actors_) act(entity, actor, snapshot);
      // The engine sends by priority, and not entity by entity.
      if (tick % 2 == 0) {
        sort_by(snapshot.entries, [&](const MixedEntry& entry) {
          return std::find(indices_.begin(), indices_.end(), entry.wire_index) - indices_.begin();
        });
      }
      script.snapshots.push_back(snapshot_bytes(lanes, snapshot));
    }
    requests_.emplace_back(script);
    // A name says nothing of the lanes: a game may not have told its receiver those of a type.
    script.types[random_.below(types_.size())].lanes.clear();
    script.snapshots.resize(2);
    requests_.emplace_back(std::move(script));
    return std::move(requests_);
  }

 private:
  struct Actor {
    Transform place;
    std::map<Component, Values> now;
    std::map<Component, std::vector<std::pair<Tick, Values>>> sent;
  };

  Entity some_entity() { return std::next(actors_.begin(), random_.below(actors_.size()))->first; }

  void add_actor() {
    Actor actor;
    if (!actors_.empty() && random_.percent(40)) actor.place = actors_[some_entity()].place;
    if (random_.percent(40)) actor.place = random_transform(random_).floats();
    actor.now[spawn] = {static_cast<Word>(random_.below(3)), 1,
                        static_cast<Word>(random_.below(2))};
    actor.now[transform] = to_values(axes_, actor.place);
    if (!actors_.empty() && random_.percent(50)) actor.now[parent] = {some_entity()};
    for (const Component component : {parameters, animator, bones, body, audio}) {
      if (random_.percent(35)) actor.now[component] = Values(types_[component].lanes.size());
    }
    const bool reuses = last_gone_ != 0 && !actors_.contains(last_gone_) && random_.percent(50);
    actors_[reuses ? last_gone_ : ++spawned_] = std::move(actor);
  }

  void walk(Actor& actor) {
    const TransformBits held = TransformBits::of(actor.place);
    const int style = random_.below(10);
    // Less than a level, about a level, or a stride.
    const double reach = std::array{0.004, 0.04, 1.5}[style % 3];
    for (float& axis : actor.place.position) {
      if (random_.percent(60)) axis += static_cast<float>(reach * random_.signed_unit());
    }
    if (style == 7) actor.place.rotation = to_floats(random_rotation(random_));
    if (style == 8) actor.place.rotation = to_transform({}, to_values({}, actor.place)).rotation;
    if (style == 9) ++actor.place.teleports;
    actor.now[transform] = to_values(axes_, actor.place);
    if (!random_.percent(25)) return;
    requests_.emplace_back(op::TransformEncode{axes_, TransformBits::of(actor.place)});
    requests_.emplace_back(op::TransformDecode{
        axes_, values_bytes(types_[transform].lanes, actor.now[transform]), held});
  }

  void change(Entity entity, Actor& actor, Component component) {
    Values& values = actor.now[component];
    if (component == transform) return walk(actor);
    if (component == spawn) return void(values[2] = random_.below(3));
    if (component == parent)
      return void(values[0] =
                      random_.percent(20) ? (random_.percent(50) ? 0 : entity) : some_entity());
    const Lanes& lanes = types_[component].lanes;
    const std::size_t lane = random_.below(lanes.size());
    if (component == bones) {
      const Record record = to_record(
          table_, {static_cast<std::uint8_t>(random_.below(30)), distinct_pose(random_).packed});
      values[0] = record[0];
      values[lane] = record[lane];
    } else if (lanes[lane].bits == 32) {
      values[lane] =
          std::bit_cast<Word>(std::array{0.0F, -0.0F, 1.0F, -1.0F, 0.5F}[random_.below(5)]);
    } else {
      values[lane] =
          (values[lane] + static_cast<Word>(random_.between(-9, 9))) & top_of(lanes[lane]);
    }
  }

  // What rests is sometimes sent again, as when its acknowledgement is late.
  void act(Entity entity, Actor& actor, MixedSnapshot& snapshot) {
    for (auto& [component, values] : actor.now) {
      auto& sent = actor.sent[component];
      const bool changes = random_.percent(component == transform ? 60
                                           : component == spawn   ? 8
                                                                  : 25);
      if (changes) change(entity, actor, component);
      if (!sent.empty() && !changes && !random_.percent(15)) continue;
      MixedEntry& entry = snapshot.entries.emplace_back(
          MixedEntry{entity, indices_[component], std::nullopt, values});
      const Lanes& lanes = types_[component].lanes;
      if (!sent.empty() && random_.percent(75)) {
        const auto& [tick, baseline] =
            sent[sent.size() - 1 - random_.below(std::min<std::size_t>(sent.size(), 3))];
        if (snapshot.tick - tick <= kMaxDistance)
          entry.body = BaselineChanges{snapshot.tick - tick, make_changes(lanes, baseline, values)};
        if (random_.percent(10)) {
          const Bytes before = values_bytes(lanes, baseline);
          requests_.emplace_back(op::LanesEncode{lanes, before, values_bytes(lanes, values)});
          requests_.emplace_back(op::LanesDecode{
              lanes, before, changes_bytes(lanes, make_changes(lanes, baseline, values))});
        }
      }
      sent.emplace_back(snapshot.tick, values);
    }
  }

  Random& random_;
  Table table_;
  Axes axes_;
  std::vector<MixedType> types_;
  std::vector<Word> indices_;
  std::map<Entity, Actor> actors_;
  Entity spawned_ = 0;
  Entity last_gone_ = 0;
  std::vector<Request> requests_;
};

}  // namespace

std::vector<Request> game_requests(Random& random, const Table& table, int steps) {
  return GameWorld(random, table).play(steps);
}

}  // namespace posewire::suite
