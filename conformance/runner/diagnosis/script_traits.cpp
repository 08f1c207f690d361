// A script's traits are about all of it so far. A failing one ends at the step that failed.
#include <algorithm>
#include <unordered_map>

#include "cases/script_edits.hpp"
#include "diagnosis/traits.hpp"
#include "judges/layout.hpp"
#include "judges/sender_log.hpp"

namespace posewire::suite {
namespace {

template <class T>
void add_connection_traits(Traits& traits, const T& script) {
  const std::vector<Entity> entities = entities_in(script);
  const std::vector<Tick> ticks = ticks_in(script);
  std::set<Entity> low_halves;
  for (const Entity entity : entities) low_halves.insert(entity & 0xFFFF);
  traits.flag("two entities agree in their low 16 bits", low_halves.size() < entities.size());
  traits.flag("an entity is 2^7, 2^14, 2^21 or 2^28",
              std::any_of(entities.begin(), entities.end(), [](Entity entity) {
                return entity > 0 && varint_bits(entity) > varint_bits(entity - 1);
              }));
  traits.number("the wire index", replicator_of(script.widths, script.names).wire_index);
  traits.number("the number of other types", script.names.size());
  traits.number("the highest tick",
                ticks.empty() ? 0 : *std::max_element(ticks.begin(), ticks.end()));
  traits.number("the highest entity", entities.empty() ? 0 : entities.back());
  traits.number("the number of entities seen", entities.size());
  traits.number("the number of steps", ticks.size());
  traits.table(script.widths);
}

// Follows a receiver's script as the reference would.
struct Received {
  struct Held {
    std::vector<Tick> captured;
    std::size_t last_mentioned = 0;
  };
  std::unordered_map<Entity, Held> held;
  std::set<Entity> removed;
  std::optional<Tick> last_tick;
  std::size_t applied = 0;
  std::size_t most_held = 0;
  std::size_t deepest_baseline = 0;
  std::size_t longest_rest = 0;
  Word highest_age = 0;
  std::map<std::string_view, bool> seen = {{"a snapshot does not parse", false},
                                           {"a snapshot is stale", false},
                                           {"a tick is repeated", false},
                                           {"the tick wraps or leaps by 2^31", false},
                                           {"a varint is longer than it need be", false},
                                           {"something follows a snapshot's last field", false},
                                           {"an entity is removed", false},
                                           {"an unknown entity is removed", false},
                                           {"an entity that was removed gets a record", false},
                                           {"entity 0 gets a record", false},
                                           {"there is a delta", false},
                                           {"a delta's baseline is not in the history", false},
                                           {"a capture tick arrives twice", false},
                                           {"a record is older than the one before it", false}};

  void note(std::string_view what, bool happens) { seen.at(what) = seen.at(what) || happens; }

  void take(const Bytes& bytes, const Replicator& replicator) {
    const Tick tick = bits_at(bytes, 0, kTickBits);
    const bool stale = last_tick && !is_after(tick, *last_tick);
    note("a snapshot is stale", stale);
    note("a tick is repeated", tick == last_tick);
    note("the tick wraps or leaps by 2^31", last_tick && stale == (tick > *last_tick));
    BitReader reader(bytes);
    const Result<Snapshot> snapshot = read_snapshot(reader, replicator);
    note("a snapshot does not parse", !snapshot);
    if (!snapshot) return;
    BitWriter shortest;
    write_snapshot(shortest, replicator, *snapshot);
    note("a varint is longer than it need be", shortest.bits_written() != reader.bits_read());
    note("something follows a snapshot's last field", has_trailing_data(bytes, reader.bits_read()));
    if (stale) return;
    last_tick = tick;
    ++applied;
    for (const Entity entity : snapshot->removals) {
      note("an entity is removed", true);
      note("an unknown entity is removed", !forget(entity));
      removed.insert(entity);
    }
    for (const SnapshotRecord& record : snapshot->records)
      take(record, capture_tick(*snapshot, record));
    most_held = std::max(most_held, held.size());
  }

  bool forget(Entity entity) {
    const auto node = held.extract(entity);
    if (node) longest_rest = std::max(longest_rest, applied - 1 - node.mapped().last_mentioned);
    return !node.empty();
  }

  void take(const SnapshotRecord& record, Tick captured) {
    Held& entity = held[record.entity];
    std::vector<Tick>& history = entity.captured;
    const auto depth_of = [&](Tick wanted) {
      const auto found = std::find(history.rbegin(), history.rend(), wanted);
      return found == history.rend() ? 0 : static_cast<std::size_t>(found - history.rbegin()) + 1;
    };
    note("an entity that was removed gets a record", removed.contains(record.entity));
    note("entity 0 gets a record", record.entity == 0);
    note("a capture tick arrives twice", depth_of(captured) > 0);
    note("a record is older than the one before it",
         !history.empty() && is_after(history.back(), captured));
    highest_age = std::max(highest_age, record.age.value_or(0));
    if (const auto* against = std::get_if<BaselineDelta>(&record.body)) {
      const std::size_t depth = depth_of(captured - against->distance);
      note("there is a delta", true);
      note("a delta's baseline is not in the history", depth == 0 || depth > kHistoryLength);
      deepest_baseline = std::max(deepest_baseline, depth);
    }
    if (!history.empty() && applied > entity.last_mentioned)
      longest_rest = std::max(longest_rest, applied - 1 - entity.last_mentioned);
    entity.last_mentioned = applied;
    history.push_back(captured);
  }
};

}  // namespace

void add_traits(Traits& traits, const op::Receive& script) {
  const Replicator replicator = replicator_of(script.widths, script.names);
  Received received;
  for (const Bytes& snapshot : script.snapshots) received.take(snapshot, replicator);
  for (const auto& [entity, held] : received.held)
    received.longest_rest = std::max(received.longest_rest, received.applied - held.last_mentioned);
  for (const auto& [what, happened] : received.seen) traits.flag(what, happened);
  traits.number("the number of entities held at once", received.most_held);
  traits.number("the most records back that a baseline lies", received.deepest_baseline);
  traits.number("the most snapshots in a row that leave an entity out", received.longest_rest);
  traits.number("the highest age", received.highest_age);
  add_connection_traits(traits, script);
}

void add_traits(Traits& traits, const op::Send& script) {
  SenderLog log(script);
  bool crowded = false;
  bool goes = false;
  bool changes = false;
  bool late = false;
  std::size_t most_live = 0;
  std::size_t most_going = 0;
  std::size_t silence = 0;
  std::size_t longest_silence = 0;
  std::size_t longest_rest = 0;
  for (const SendStep& step : script.steps) {
    const std::vector<Life*> before = log.live;
    log.begin(step);
    const auto going = static_cast<std::size_t>(std::count_if(
        before.begin(), before.end(), [&](const Life* life) { return !log.is_live(*life); }));
    const bool prompt =
        std::find(step.acks.begin(), step.acks.end(), step.tick - 1) != step.acks.end();
    for (const Life* life : log.live) {
      changes = changes || life->versions.size() > 1;
      longest_rest = std::max(longest_rest, log.now() - life->versions.back().since);
    }
    crowded = crowded || !log.everything_fits();
    goes = goes || going > 0;
    late = late || step.acks.size() > (prompt ? 1U : 0U);
    most_live = std::max(most_live, log.live.size());
    most_going = std::max(most_going, going);
    silence = prompt || log.now() == 0 ? 0 : silence + 1;
    longest_silence = std::max(longest_silence, silence);
  }
  traits.flag("not everything fits", crowded);
  traits.flag("an entity goes", goes);
  traits.flag("a record changes", changes);
  traits.flag("an acknowledgement is late", late);
  traits.flag("a step is not acknowledged promptly", longest_silence > 0);
  traits.number("the number of entities live at once", most_live);
  traits.number("the number of entities that go at once", most_going);
  traits.number("the most steps in a row without a prompt acknowledgement", longest_silence);
  traits.number("the most steps for which a record stays the same", longest_rest);
  add_connection_traits(traits, script);
}

}  // namespace posewire::suite
