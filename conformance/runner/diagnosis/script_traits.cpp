// A script's traits are about all of it so far. A failing one ends at the step that failed.
#include <algorithm>

#include "cases/script_edits.hpp"
#include "diagnosis/traits.hpp"
#include "judges/receiver_blame.hpp"
#include "judges/sender_log.hpp"
#include "protocol/layout.hpp"

namespace posewire::suite {
namespace {

void add_script_traits(Traits& traits, const Request& script) {
  const std::vector<Entity> entities = entities_in(script);
  const std::vector<Tick> ticks = ticks_in(script);
  std::set<Entity> low_halves;
  for (const Entity entity : entities) low_halves.insert(entity & 0xFFFF);
  traits.flag("two entities agree in their low 16 bits", low_halves.size() < entities.size());
  traits.flag("an entity is 2^7, 2^14, 2^21 or 2^28",
              std::any_of(entities.begin(), entities.end(), [](Entity entity) {
                return entity > 0 && varint_bits(entity) > varint_bits(entity - 1);
              }));
  traits.number("the highest tick",
                ticks.empty() ? 0 : *std::max_element(ticks.begin(), ticks.end()));
  traits.number("the highest entity", entities.empty() ? 0 : entities.back());
  traits.number("the number of entities seen", entities.size());
  traits.number("the number of steps", ticks.size());
}

void add_connection_traits(Traits& traits, const auto& script) {
  traits.number("the wire index", replicator_of(script.widths, script.names).wire_index);
  traits.number("the number of other types", script.names.size());
  traits.table(script.widths);
}

// The rules that any of its snapshots leans on, and its sizes.
void add_receiver_traits(Traits& traits, const Request& request, TypeLanes types,
                         const std::vector<Bytes>& snapshots) {
  struct Said {
    Rule rule;
    std::string_view text;
  };
  constexpr auto kSaid = std::to_array<Said>(
      {{"BIT-3", "something follows a snapshot's last field"},
       {"BIT-6", "a varint is longer than it need be"},
       {"BIT-7", "a varint overflows"},
       {"RCV-3", "the tick wraps or leaps"},
       {"RCV-4", "an entity is removed"},
       {"RCV-5", "a record is for entity 0, or no newer than the one before it"},
       {"RCV-6", "there is a delta"},
       {"RCV-7", "a baseline lies far back"},
       {"RCV-8", "a baseline's tick arrives twice"},
       {"RCV-9", "a snapshot is cut short"},
       {"RCV-10", "a wire index cannot be read"},
       {"RCV-11", "a delta's baseline is not in the history"}});
  ReceiverBlame blame(std::move(types));
  RuleSet leaned_on;
  std::optional<Tick> last_tick;
  bool any_stale = false;
  for (const Bytes& bytes : snapshots) {
    const Tick tick = bits_at(bytes, 0, kTickBits);
    const bool stale = last_tick && !is_after(tick, *last_tick);
    blame.next(bytes, stale ? StepOutcome::stale : StepOutcome::applied, false);
    for (const auto& [rule, clause] : blame.clauses()) leaned_on.set(rule.index());
    any_stale = any_stale || stale;
    if (!stale) last_tick = tick;
  }
  traits.flag("a snapshot is stale", any_stale);
  for (const auto& [rule, text] : kSaid) traits.flag(text, leaned_on.test(rule.index()));
  add_script_traits(traits, request);
}

}  // namespace

void add_traits(Traits& traits, const op::Receive& script) {
  add_receiver_traits(traits, script, poses_alone(replicator_of(script.widths, script.names)),
                      script.snapshots);
  add_connection_traits(traits, script);
}

void add_traits(Traits& traits, const op::MixedReceive& script) {
  add_receiver_traits(traits, script, lanes_by_index(script.types), script.snapshots);
  traits.number("the number of types", script.types.size());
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
  add_script_traits(traits, script);
  add_connection_traits(traits, script);
}

}  // namespace posewire::suite
