#include <algorithm>

#include "cases/game_samples.hpp"
#include "cases/relay.hpp"
#include "knobs/script_knobs.hpp"

namespace posewire::suite {
namespace {

class RegistryWalk {
 public:
  RegistryWalk(KnobWalker& walker, ReceiverScript& script) : walker_(walker), script_(script) {}

  void run() {
    std::vector<bool> used = types_in_use();
    const std::int64_t in_use = std::count(used.begin(), used.end(), true);
    std::int64_t more =
        walker_.offer("number of types", std::ssize(used), in_use) - std::ssize(used);
    add_types(std::max<std::int64_t>(more, 0), {});
    for (std::size_t place = used.size(); more < 0; --place) {
      if (!used[place - 1] && more++ < 0) script_.drop_types(place - 1, 1);
    }
    used = types_in_use();
    for (Word place = 0; place < used.size(); ++place) {
      if (used[place]) walk_type(place);
    }
    for (std::size_t place = 0; place < used.size() && used.size() <= 32 && !script_.poses_alone;
         ++place) {
      std::string& name = script_.types[place].name;
      if (name.starts_with("Game.T") || name.starts_with("Vixen.")) continue;
      const KnobWalker::Within here = walker_.at(name);
      if (walker_.offer("name", 0) == 1) name = fmt::format("Game.T{}", place);
    }
    if (in_use > 0 && !script_.poses_alone)
      walk_twins(in_use,
                 static_cast<Word>(std::find(used.begin(), used.end(), true) - used.begin()));
  }

 private:
  void add_types(std::size_t count, const Lanes& lanes) {
    std::vector<std::string> names;
    for (const MixedType& type : script_.types) names.push_back(type.name);
    for (std::string& name : spare_names(count, names))
      script_.types.push_back({std::move(name), lanes});
  }

  std::vector<bool> types_in_use() {
    std::vector<bool> used(script_.types.size());
    if (script_.poses_alone) used[0] = true;
    for_each_entry(script_, [&](MixedEntry& entry) { used[entry.wire_index] = true; });
    return used;
  }

  // The first type is given twins, and each of its entries is sent for them too.
  void walk_twins(std::int64_t in_use, Word first) {
    std::int64_t more = walker_.offer("number of types on one entity", in_use) - in_use;
    const std::vector<bool> used = types_in_use();
    for (std::size_t place = used.size(); more < 0; --place) {
      if (used[place - 1] && more++ < 0) script_.drop_types(place - 1, 1);
    }
    const auto twins = static_cast<Word>(more);
    const auto next = static_cast<Word>(script_.types.size());
    add_types(twins, Lanes(script_.types[first].lanes));
    for (MixedSnapshot* each : twins > 0 ? script_.snapshots() : std::vector<MixedSnapshot*>()) {
      for (MixedEntry entry : std::vector(each->entries)) {
        if (entry.wire_index != first) continue;
        for (entry.wire_index = next; entry.wire_index < next + twins; ++entry.wire_index)
          each->entries.push_back(entry);
      }
    }
  }

  void walk_type(Word place) {
    MixedType& type = script_.types[place];
    const GameType from = game_type_of(type.name, type.lanes);
    std::vector<std::size_t> sources(type.lanes.size());
    for (std::size_t lane = 0; lane < sources.size(); ++lane) sources[lane] = lane;
    if (script_.poses_alone) {
      walker_.table(*script_.poses_alone);
      type = as_mixed({*script_.poses_alone}).types[0];
    } else if (!from.built_in) {
      const KnobWalker::Within here = walker_.at(type.name);
      const std::int64_t size = walker_.offer("number of lanes", std::ssize(sources), 1);
      std::vector<std::size_t> kept;
      type.lanes.clear();
      for (std::int64_t lane = 0; lane < size; ++lane) {
        const KnobWalker::Within there = walker_.at(fmt::format("lane {}", lane));
        if ((lane + 1 < size || !kept.empty()) && !walker_.is_kept()) continue;
        kept.push_back(lane % sources.size());
        walker_.lane(type.lanes.emplace_back(from.lanes[kept.back()]));
      }
      sources = kept;
    }
    const GameType to = game_type_of(type.name, type.lanes);
    if (to.lanes == from.lanes && sources.size() == from.lanes.size()) return;
    for_each_entry(script_, [&](MixedEntry& entry) {
      if (entry.wire_index == place) retype(entry, from, to, sources);
    });
  }

  static void retype(MixedEntry& entry, const GameType& from, const GameType& to,
                     const std::vector<std::size_t>& sources) {
    const auto fitted = [&](Word value, std::size_t lane) {
      return to.table ? relaid_value(value, from, lane, to, lane) : value & top_of(to.lanes[lane]);
    };
    auto* delta = std::get_if<BaselineChanges>(&entry.body);
    Values values;
    Changes changes;
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      if (delta == nullptr) {
        values.push_back(fitted(std::get<Values>(entry.body)[sources[lane]], lane));
      } else if (std::optional<Change>& change =
                     changes.emplace_back(delta->changes[sources[lane]]);
                 change && to.table) {
        change->field = fitted(change->field, lane);
      }
    }
    delta == nullptr ? void(entry.body = values) : void(delta->changes = changes);
  }

  KnobWalker& walker_;
  ReceiverScript& script_;
};

}  // namespace

void walk_registry(KnobWalker& walker, ReceiverScript& script) {
  RegistryWalk(walker, script).run();
}

}  // namespace posewire::suite
