#include <fmt/format.h>

#include "cases/game_samples.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/found_inputs.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

// Scripts in a registry whose order of registration is not its wire order.
class MixedVectors {
 public:
  explicit MixedVectors(VectorSet& set) : set_(set) {}

  void add_all() {
    add_entries();
    add_histories();
    add_removals();
    add_refusals();
  }

 private:
  // Positions in listed_.
  enum Kind : std::size_t { transform, pose, shield, health, lists };

  Word index_of_kind(Kind kind) const {
    std::vector<TypeEntry> names;
    for (const MixedType& type : listed_) names.push_back({std::nullopt, type.name});
    const TypeId id = registry_of({names[kind]})->type_ids()[0];
    return registry_of(names)->wire_index(id).value();
  }
  MixedEntry whole(Entity entity, Kind kind, std::optional<Word> age = {}) {
    Values values;
    for (const Lane lane : listed_[kind].lanes) values.push_back(random_.word() & top_of(lane));
    return {entity, index_of_kind(kind), age, values};
  }
  // Its first lane goes up by 3, or becomes 6.
  MixedEntry delta(Entity entity, Kind kind, Word distance, std::optional<Word> age = {}) const {
    Changes changes(listed_[kind].lanes.size());
    if (kind != lists)
      changes[0] = Change{6, has_sizes(listed_[kind].lanes[0]) ? 0 : Change::kWhole};
    return {entity, index_of_kind(kind), age, BaselineChanges{distance, changes}};
  }
  op::MixedReceive request_of(const std::vector<MixedSnapshot>& snapshots) const {
    TypeLanes types = lanes_by_index(listed_);
    types.emplace_back();
    op::MixedReceive request{listed_};
    for (const MixedSnapshot& each : snapshots)
      request.snapshots.push_back(snapshot_bytes(types, each));
    return request;
  }
  void add(const std::string& name, Rule rule, const char* about,
           const std::vector<MixedSnapshot>& snapshots) {
    set_.add("mixed/" + name, {rule}, about, request_of(snapshots));
  }

  // A braced list is evaluated from left to right, so its entries may each draw.
  void add_entries() {
    add("by-priority", "MIX-1", "in the engine's order, whole and then as deltas",
        {{1, {}, {whole(1, transform), whole(2, transform), whole(1, pose), whole(2, pose)}},
         {2, {}, {delta(1, transform, 1), delta(2, transform, 1), delta(2, pose, 1)}}});
    add("any-order", "MIX-1", "types and entities in no order",
        {{1,
          {},
          {whole(9, health), whole(3, pose), whole(300, transform), whole(3, health),
           whole(0, pose)}}});
    add("other-types-stay", "MIX-2", "one type at a time",
        {{1, {}, {whole(1, pose)}},
         {2, {}, {whole(1, transform)}},
         {3, {}, {whole(1, health)}},
         {4, {}, {delta(1, transform, 2)}},
         {5}});
    MixedEntry high_count = whole(1, pose);
    std::get<Values>(high_count.body)[0] = 200;
    add("as-they-arrived", "MIX-2", "a count above 24 stays in the record",
        {{1, {}, {high_count}}});
    add("stale", "MIX-7", "a stale snapshot changes no type, and ticks wrap",
        {{0xFFFFFFFF, {}, {whole(1, health)}},
         {1, {}, {delta(1, health, 2)}},
         {0, {1}, {whole(2, shield)}},
         {1, {}, {whole(1, lists)}}});
    add("ages", "MIX-7", "a baseline counts back from the capture, and the last to arrive is shown",
        {{10, {}, {whole(1, health, 4), whole(1, shield)}},
         {11, {}, {whole(1, health), delta(1, health, 2, 3)}}});
    add("repeats", "MIX-7", "the oldest copy is the baseline",
        {{1, {}, {whole(1, health), whole(1, health)}}, {2, {}, {delta(1, health, 1)}}});
  }

  void add_histories() {
    const auto after = [&](Kind busy, int records) {
      MixedSnapshot crowd{2};
      for (int i = 0; i < records; ++i) crowd.entries.push_back(whole(1, busy));
      return std::vector<MixedSnapshot>{
          {1, {}, {whole(1, health)}}, crowd, {3, {}, {delta(1, health, 2)}}};
    };
    add("history/busy-neighbour", "MIX-3", "40 records of another type push nothing out",
        after(shield, 40));
    add("history/16th", "MIX-3", "the 16th record back is kept", after(health, 15));
    add("history/17th", "MIX-3", "the 17th is not", after(health, 16));
    add("history/same-tick", "MIX-3", "two types with the same lanes and capture tick",
        {{1, {}, {whole(1, shield), whole(1, health)}},
         {2, {}, {delta(1, health, 1), delta(1, shield, 1)}}});
    add("history/other-type", "MIX-3", "only another type has the baseline's tick",
        {{1, {}, {whole(1, shield)}}, {2, {}, {whole(1, health)}}, {3, {}, {delta(1, health, 2)}}});
  }

  void add_removals() {
    const MixedSnapshot all = {
        1, {}, {whole(1, transform), whole(1, shield), whole(1, health), whole(2, health)}};
    add("removal/every-type", "MIX-4", "and no other entity's", {all, {2, {1, 77}}});
    add("removal/used-again", "MIX-4", "the number comes back with another type",
        {all, {2, {1}, {whole(1, pose)}}});
    for (const Kind kind : {transform, shield, health}) {
      add(fmt::format("removal/history-{}", static_cast<int>(kind)), "MIX-4",
          "a baseline from before the removal", {all, {2, {1}}, {3, {}, {delta(1, kind, 2)}}});
    }
  }

  void add_refusals() {
    add("unknown/whole", "MIX-5", "a type with no lanes",
        {{1, {}, {whole(1, health), whole(1, lists)}}});
    add("unknown/delta", "MIX-5", "a delta of a type with no lanes",
        {{1, {}, {delta(1, lists, 1)}}});
    add("outside", "MIX-7", "a wire index outside the registry",
        {{1, {}, {{1, static_cast<Word>(listed_.size()), std::nullopt, Values()}}}});
    op::MixedReceive request =
        request_of({{1, {}, {whole(1, transform)}}, {2, {}, {delta(1, transform, 1)}}});
    request.snapshots[0].push_back(0xFF);
    request.snapshots[1].pop_back();
    set_.add("mixed/long-and-short", {"MIX-7"},
             "a byte too many is ignored, and one too few refused", request);
  }

  VectorSet& set_;
  Random random_{"mixed"};
  std::vector<MixedType> listed_ = {{std::string(kTransformName), transform_lanes(Axes())},
                                    {type_name(*Table::Uniform(4)), pose_lanes(*Table::Uniform(4))},
                                    {"Game.Shield", *parse_lanes("16o 5")},
                                    {"Game.Health", *parse_lanes("16o 5")},
                                    {"Game.Items.Lists", {}}};
};

// The last index takes a varint of two groups.
op::MixedReceive large_registry() {
  op::MixedReceive request;
  for (int number = 0; number < 130; ++number)
    request.types.push_back({fmt::format("T{}", number), {{1 + number % 32}}});
  MixedSnapshot snapshot{1};
  for (const Word index : {0U, 127U, 128U, 129U})
    snapshot.entries.push_back({5, index, std::nullopt, Values{1}});
  request.snapshots = {snapshot_bytes(lanes_by_index(request.types), snapshot)};
  return request;
}

}  // namespace

void add_mixed_vectors(VectorSet& set) {
  for (const BuiltInType& type : built_in_types()) {
    set.add(fmt::format("mixed/type/{}", type.name.substr(type.name.rfind('.') + 1)), {"MIX-6"},
            "one of the engine's types", op::Type{std::string(type.name)});
  }
  MixedVectors(set).add_all();
  set.add("mixed/large-registry", {"MIX-1"}, "130 types", large_registry());
  int number = 0;
  for (const op::MixedReceive& script : found::mixed_scripts()) {
    set.add(fmt::format("mixed/random/{}", ++number), {"MIX-1"},
            "whole records, deltas, ages and removals", script);
  }
}

}  // namespace posewire::suite
