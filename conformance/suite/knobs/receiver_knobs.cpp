// The knobs of a receiver's steps, if its snapshots are spelt as a right sender spells them.
#include <fmt/format.h>

#include <algorithm>

#include "cases/arrival_log.hpp"
#include "cases/script_edits.hpp"
#include "cases/shrink.hpp"
#include "knobs/script_knobs.hpp"

namespace posewire::suite {
namespace {

class ScriptWalk {
 public:
  ScriptWalk(KnobWalker& walker, ReceiverScript& script) : walker_(walker), script_(script) {}

  void run(const std::vector<Entity>& entities) {
    const std::size_t entries = script_.steps.empty() ? 0 : snapshot(0).entries.size();
    walk_registry(walker_, script_);
    if (script_.steps.empty()) return;
    walk_resends();
    walk_history();
    walk_steps();
    walk_world(entities);
    if (snapshot(0).entries.size() > entries) split_first_snapshot();
    walk_ticks();
    walk_snapshots();
  }

 private:
  MixedSnapshot& snapshot(std::size_t step) { return script_.steps[step].snapshot.value(); }

  static void age_by(MixedEntry& entry, Word more) {
    if (more != 0) entry.age = entry.age.value_or(0) + more;
  }

  // Moves this snapshot and the later ones. A delta from an earlier record gets so much older.
  void delay(std::size_t first, Tick shift) {
    std::map<RecordKey, bool> reaches_back;
    for (std::size_t step = first; step < script_.steps.size() && shift != 0; ++step) {
      snapshot(step).tick += shift;
      for (MixedEntry& entry : snapshot(step).entries) {
        const bool is_delta = first > 0 && std::holds_alternative<BaselineChanges>(entry.body);
        if (reaches_back.try_emplace(key_of(entry), is_delta).first->second) age_by(entry, shift);
      }
    }
  }

  // The last entries come again at each tick, as when no acknowledgement gets through.
  void walk_resends() {
    std::size_t next = script_.steps.size();
    while (next > 0 && snapshot(next - 1).entries.empty()) --next;
    if (next == 0) return;
    const MixedSnapshot last = snapshot(next - 1);
    const std::int64_t so_far = resends_before(next - 1);
    const auto resends =
        static_cast<Tick>(walker_.offer("number of resends", so_far, so_far) - so_far);
    delay(next, resends);
    for (Tick age = resends; age > 0; --age) {
      MixedSnapshot again{last.tick + age, {}, last.entries};
      for (MixedEntry& entry : again.entries) age_by(entry, age);
      script_.steps.insert(script_.steps.begin() + static_cast<std::ptrdiff_t>(next),
                           {std::move(again)});
    }
  }
  std::int64_t resends_before(std::size_t step) {
    const auto is_a_resend = [&](const MixedSnapshot& later, const MixedSnapshot& earlier) {
      return !earlier.entries.empty() && key_of(later.entries[0]) == key_of(earlier.entries[0]) &&
             capture_tick(later.tick, later.entries[0]) ==
                 capture_tick(earlier.tick, earlier.entries[0]);
    };
    std::int64_t resends = 0;
    for (; step > 0 && is_a_resend(snapshot(step), snapshot(step - 1)); --step) ++resends;
    return resends;
  }

  // More records come after the first snapshot's, so the deltas from those reach further back.
  void walk_history() {
    const MixedSnapshot first = snapshot(0);
    if (first.entries.empty()) return;
    std::int64_t records = 0;
    for_each_entry(script_, [&](MixedEntry& entry) {
      records += key_of(entry) == key_of(first.entries[0]) ? 1 : 0;
    });
    records = std::max<std::int64_t>(records - 1, 1);
    const auto more = static_cast<Tick>(
        walker_.offer("number of records in a history", records, records) - records);
    delay(1, more);
    for (Tick number = more; number > 0; --number) {
      MixedSnapshot later{first.tick + number, {}, first.entries};
      for (MixedEntry& entry : later.entries) {
        if (auto* values = std::get_if<Values>(&entry.body)) values->back() ^= 1;
      }
      script_.steps.insert(script_.steps.begin() + 1, {std::move(later)});
    }
  }

  // The snapshots that come or go are in the middle. Those that come are empty.
  void walk_steps() {
    std::vector<ReceiverScript::Step>& steps = script_.steps;
    const std::int64_t more =
        walker_.offer("number of steps", std::ssize(steps)) - std::ssize(steps);
    if (more < 0) erase_run(steps, (steps.size() + more + 1) / 2, -more);
    if (more <= 0) return;
    const std::size_t middle = (steps.size() + 1) / 2;
    delay(middle, static_cast<Tick>(more));
    std::vector<ReceiverScript::Step> empty(more);
    for (Tick i = 0; i < empty.size(); ++i) empty[i].snapshot = {snapshot(middle - 1).tick + i + 1};
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(middle), empty.begin(), empty.end());
  }

  void walk_world(const std::vector<Entity>& entities) {
    if (entities.empty()) return;
    EntityPlan plan = walk_entities(walker_, entities, 0);
    items_ = items_in(plan);
    for (MixedSnapshot* each : script_.snapshots()) {
      MixedSnapshot planned{each->tick};
      for (const Entity removed : each->removals) {
        for (const auto& [entity, item] : plan[removed]) planned.removals.push_back(entity);
      }
      for (const MixedEntry& entry : each->entries) {
        for (const auto& [entity, item] : plan[entry.entity])
          planned.entries.emplace_back(entry).entity = entity;
      }
      *each = std::move(planned);
    }
  }

  // Otherwise so many poses would be more than the engine can send at once.
  void split_first_snapshot() {
    constexpr std::size_t kMostEntries = kLargestSnapshotBytes / 104;
    const auto more = static_cast<Tick>((snapshot(0).entries.size() - 1) / kMostEntries);
    delay(1, more);
    for (Tick part = more; part > 0; --part) {
      std::vector<MixedEntry>& entries = snapshot(0).entries;
      const auto start = entries.begin() + static_cast<std::ptrdiff_t>(part * kMostEntries);
      MixedSnapshot later{snapshot(0).tick + part, {}, {start, entries.end()}};
      entries.erase(start, entries.end());
      for (MixedEntry& entry : later.entries) age_by(entry, part);
      script_.steps.insert(script_.steps.begin() + 1, {std::move(later)});
    }
  }

  void walk_ticks() {
    delay(0, static_cast<Tick>(walker_.offer("first tick", snapshot(0).tick)) - snapshot(0).tick);
    for (std::size_t step = 1; step < script_.steps.size(); ++step) {
      const KnobWalker::Within here = walker_.at(snapshot_place(step));
      const auto gap = static_cast<std::int32_t>(snapshot(step).tick - snapshot(step - 1).tick);
      delay(step, static_cast<Tick>(walker_.offer("gap in ticks", gap) - gap));
    }
  }

  void walk_snapshots() {
    for (Word place = 0; place < script_.types.size(); ++place) types_.emplace_back();
    for_each_entry(script_, [&](MixedEntry& entry) { tracks_[key_of(entry)].push_back(&entry); });
    std::vector<ReceiverScript::Step> steps;
    std::vector<std::vector<const MixedEntry*>> entries;
    for (std::size_t step = 0; step < script_.steps.size(); ++step) {
      const KnobWalker::Within here = walker_.at(snapshot_place(step));
      if (!walker_.is_kept()) continue;
      MixedSnapshot& kept =
          steps.emplace_back().snapshot.emplace(MixedSnapshot{snapshot(step).tick});
      for (const Entity entity : snapshot(step).removals) {
        const KnobWalker::Within there =
            walker_.at(fmt::format("the removal of entity {}", entity));
        if (walker_.is_kept()) kept.removals.push_back(entity);
      }
      entries.emplace_back();
      int number = 0;
      for (MixedEntry& entry : snapshot(step).entries) {
        const KnobWalker::Within there =
            walker_.at(fmt::format("entry {}", ++number), items_.at(entry.entity));
        if (!walker_.is_kept()) continue;
        walk_entry(entry, kept.tick);
        entries.back().push_back(&entry);
      }
    }
    // A later knob may have changed an earlier entry's age.
    for (std::size_t step = 0; step < steps.size(); ++step) {
      for (const MixedEntry* entry : entries[step])
        steps[step].snapshot.value().entries.push_back(*entry);
    }
    script_.steps = std::move(steps);
  }

  void walk_entry(MixedEntry& entry, Tick tick) {
    const std::vector<MixedEntry*>& track = tracks_[key_of(entry)];
    auto& earlier = walked_[key_of(entry)];
    auto* delta = std::get_if<BaselineChanges>(&entry.body);
    if (earlier.empty()) {  // all of a track's records move together
      const Word age = entry.age.value_or(0);
      const auto more = static_cast<Word>(walker_.offer("age", age)) - age;
      for (MixedEntry* each : track) age_by(*each, more);
    }
    if (delta != nullptr) walk_baseline(entry, *delta, tick, earlier, track);
    earlier.emplace_back(&entry, tick);

    std::optional<GameType>& type = types_[entry.wire_index];
    if (!type)
      type =
          game_type_of(script_.types[entry.wire_index].name, script_.types[entry.wire_index].lanes);
    if (delta == nullptr) return walker_.values(*type, std::get<Values>(entry.body));
    for (std::size_t lane = 0; lane < delta->changes.size(); ++lane) {
      const KnobWalker::Within here = walker_.at(type->name_of_lane(lane));
      walker_.change(*type, lane, delta->changes[lane]);
    }
  }

  using Walked = std::vector<std::pair<MixedEntry*, Tick>>;
  void walk_baseline(MixedEntry& entry, BaselineChanges& delta, Tick tick, const Walked& earlier,
                     const std::vector<MixedEntry*>& track) {
    const auto captured = [&](std::size_t since) {
      const auto& [other, its_tick] = earlier[earlier.size() - 1 - since];
      return capture_tick(its_tick, *other);
    };
    std::size_t since = 0;
    while (since < earlier.size() && captured(since) != capture_tick(tick, entry) - delta.distance)
      ++since;
    // As many as there are stands for a baseline that never came.
    const auto wanted = static_cast<std::size_t>(
        walker_.offer("number of records since the baseline", static_cast<std::int64_t>(since), 0,
                      std::ssize(earlier) - 1));
    if (wanted != since) {
      const Word distance = capture_tick(tick, entry) - captured(wanted);
      if (distance - 1 < kMaxDistance)
        delta.distance = distance;
      else
        age_by(entry, distance - delta.distance);
    }
    const std::int64_t more = walker_.offer("distance", delta.distance) - delta.distance;
    delta.distance += static_cast<Word>(more);
    const auto own = std::find(track.begin(), track.end(), &entry);
    for (MixedEntry* each : more > 0 ? std::span(track.begin(), own) : std::span(own, track.end()))
      age_by(*each, static_cast<Word>(std::abs(more)));
  }

  KnobWalker& walker_;
  ReceiverScript& script_;
  std::map<Entity, int> items_;
  std::vector<std::optional<GameType>> types_;
  std::map<RecordKey, std::vector<MixedEntry*>> tracks_;
  std::map<RecordKey, Walked> walked_;
};

}  // namespace

std::optional<Request> walk_receiver(KnobWalker& walker, const Request& request) {
  std::optional<ReceiverScript> script = ReceiverScript::of(request);
  if (!script) return std::nullopt;
  const bool is_as_a_sender_spells_it =
      std::all_of(script->steps.begin(), script->steps.end(), [](const ReceiverScript::Step& step) {
        return step.snapshot && step.as_spelt == step.shortest;
      });
  if (is_as_a_sender_spells_it) {
    ScriptWalk(walker, *script).run(entities_in(request));
  } else {
    walk_as_spelt(walker, *script);
  }
  return script->request();
}

}  // namespace posewire::suite
