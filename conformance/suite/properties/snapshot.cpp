#include "cases/edges.hpp"
#include "cases/game_samples.hpp"
#include "cases/game_world.hpp"
#include "cases/large.hpp"
#include "cases/sender_script.hpp"
#include "properties/property.hpp"

namespace posewire::suite {
namespace {

using Snapshots = std::vector<Bytes> (*)(const TypeLanes&, const ScriptPlan&, Word);

template <Snapshots snapshots>
void any_snapshots(Draw& draw, Probe& probe) {
  constexpr bool kFeedsOn = snapshots == snapshots_past_a_refusal;
  const Word damage = kFeedsOn || draw.one_in(2) ? draw.word() : 0;
  const ScriptPlan plan = draw.script_plan(draw.one_in(3) ? 6 : 2, kFeedsOn ? 6 : 32);
  const TypeLanes types = poses_alone(replicator_of(plan.widths, plan.names));
  probe.ask_or_refuse(op::Receive{plan.widths, plan.names, snapshots(types, plan, damage),
                                  kFeedsOn ? std::optional(true) : std::nullopt});
}

// The layout's own, if it has any that can be read.
std::optional<std::vector<MixedType>> registered_types(const Draw& draw) {
  if (draw.layout == nullptr || !draw.layout->registry) return std::nullopt;
  const std::vector<MixedType> types = draw.layout->types();
  const bool any = std::any_of(types.begin(), types.end(),
                               [](const MixedType& type) { return !type.lanes.empty(); });
  return any ? std::optional(types) : std::nullopt;
}

// Some types get another's shape with another meaning: the same widths, of other kinds or in
// another order.
std::vector<MixedType> with_look_alikes(std::vector<MixedType> types, Random& random) {
  for (MixedType& type : types) {
    const Lanes other = types[random.below(types.size())].lanes;
    if (type.lanes.empty() || other.empty() || !type.name.starts_with("Game.") ||
        !random.percent(40))
      continue;
    type.lanes = other;
    if (random.percent(30)) std::reverse(type.lanes.begin(), type.lanes.end());
    for (Lane& lane : type.lanes) lane.offset = random.percent(50);
  }
  return types;
}

template <Snapshots snapshots>
void any_mixed_snapshots(Draw& draw, Probe& probe) {
  constexpr bool kFeedsOn = snapshots == snapshots_past_a_refusal;
  Random random(draw.word());
  const std::vector<MixedType> types = registered_types(draw).value_or(
      with_look_alikes(random_types(random, draw.between(1, 4)), random));
  const Word damage = kFeedsOn || draw.one_in(2) ? draw.word() : 0;
  const ScriptPlan plan = draw.script_plan(draw.one_in(3) ? 6 : 1, kFeedsOn ? 6 : 32);
  probe.ask_or_refuse(op::MixedReceive{types, snapshots(lanes_by_index(types), plan, damage),
                                       kFeedsOn ? std::optional(true) : std::nullopt});
}

// These are made for the layout's table. Written again for a wider one, a snapshot would grow too
// large.
Widths widths_for(const Draw& draw, const Widths& otherwise = {}) {
  return draw.layout != nullptr && draw.layout->table ? widths_of(*draw.layout->table) : otherwise;
}

template <std::vector<Bytes> (*snapshots)(const TypeLanes&)>
void large(Draw& draw, Probe& probe) {
  const Widths widths = widths_for(draw);
  probe.ask_or_refuse(op::Receive{widths, {}, snapshots(poses_alone({table_of(widths)}))});
}

// Each entity has two records.
template <std::vector<Bytes> (*snapshots)(const TypeLanes&)>
void large_mixed(Draw& draw, Probe& probe) {
  const Table table = table_of(widths_for(draw));
  const std::vector<MixedType> types = registered_types(draw).value_or(std::vector<MixedType>{
      {type_name(table), pose_lanes(table)}, {transform_name(Axes()), transform_lanes(Axes())}});
  TypeLanes lanes = lanes_by_index(types);
  int used = 0;
  for (Lanes& each : lanes) {
    if (!each.empty() && ++used > 2) each.clear();
  }
  probe.ask_or_refuse(op::MixedReceive{types, snapshots(lanes)});
}

void game_world(Draw& draw, Probe& probe) {
  Random random(draw.word());
  const Table table = table_of(draw.widths());
  for (const Request& request : game_requests(random, table, draw.between(2, 24)))
    probe.ask_or_refuse(request);
}

void send(Draw& draw, Probe& probe, int most_entities, std::size_t most_steps, int quiet_one_in) {
  const auto network = static_cast<Network>(draw.between(0, kNetworks - 1));
  const bool comes_to_rest = draw.one_in(quiet_one_in);
  const Word seed = draw.word();
  probe.ask_or_refuse(
      send_script(draw.script_plan(most_entities, most_steps), network, seed, comes_to_rest));
}

void few_entities(Draw& draw, Probe& probe) { send(draw, probe, 4, 70, 5); }
void crowd(Draw& draw, Probe& probe) { send(draw, probe, 40, 24, 3); }

void just_fits(Draw& draw, Probe& probe) {
  for (const EdgeCase& each : full_snapshots(probe.budget_bits(), widths_for(draw)))
    probe.ask_or_refuse(each.request);
}

template <auto make, bool kIsNarrow>
void for_the_budget(Draw& draw, Probe& probe) {
  const std::optional<op::Send> request =
      make(widths_for(draw, kIsNarrow ? narrowest() : Widths()), probe.budget_bits());
  if (request) probe.ask_or_refuse(*request);
}

template <auto make>
void many_types(Draw& /*draw*/, Probe& probe) {
  for (const Word others : {kMostOtherTypes - 1, kMostOtherTypes})
    probe.ask_or_refuse(make(others));
}

}  // namespace

std::vector<Property> snapshot_properties() {
  const auto of_receiver = [](const char* name, void (*run)(Draw&, Probe&)) {
    return Property{name, Part::receiver, {}, {"receive"}, run};
  };
  const auto of_sender = [](const char* name, void (*run)(Draw&, Probe&)) {
    return Property{name, Part::sender, {}, {"send"}, run};
  };
  return {of_receiver("any-snapshots", any_snapshots<random_snapshots>).one_in(2),
          of_receiver("after-refusal", any_snapshots<snapshots_past_a_refusal>).one_in(2),
          of_receiver("crowd", large<crowd_snapshots>).once(),
          of_receiver("churn", large<churn_snapshots>).once(),
          of_receiver("long-history", large<long_history_snapshots>).once(),
          of_receiver("many-types", many_types<receive_among_types>).once(),
          of_sender("few-entities", few_entities).one_in(4),
          of_sender("crowd", crowd).one_in(20),
          of_sender("just-fits", just_fits).once(),
          of_sender("large-crowd", for_the_budget<send_crowd, true>).once(),
          of_sender("churn", for_the_budget<send_churn, true>).once(),
          of_sender("long-history", for_the_budget<send_long_history, false>).once(),
          of_sender("overflow", for_the_budget<send_overflow, false>).once(),
          of_sender("many-types", many_types<send_among_types>).once()};
}

// Those of the receiver of poses are put to `mixed_receive` too.
std::vector<Property> mixed_properties() {
  const auto of_mixed = [](const char* name, void (*run)(Draw&, Probe&)) {
    return Property{name, Part::mixed, {}, {"mixed_receive"}, run};
  };
  return {of_mixed("any-snapshots", any_mixed_snapshots<random_snapshots>).one_in(2),
          of_mixed("after-refusal", any_mixed_snapshots<snapshots_past_a_refusal>).one_in(2),
          Property{"game-world",
                   Part::mixed,
                   {},
                   {"mixed_receive", "lanes_encode", "lanes_decode", "transform_encode",
                    "transform_decode"},
                   game_world}
              .one_in(4)
              .not_for_fuzzers(),
          of_mixed("crowd", large_mixed<crowd_snapshots>).once()};
}

}  // namespace posewire::suite
