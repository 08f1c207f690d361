#include "cases/edges.hpp"
#include "cases/game_samples.hpp"
#include "cases/large.hpp"
#include "properties/property.hpp"
#include "vectors/vector_set.hpp"

namespace posewire::suite {
namespace {

void any_snapshots(Draw& draw, Probe& probe) {
  const Word damage = draw.one_in(2) ? draw.word() : 0;
  const ScriptPlan plan = draw.script_plan(draw.one_in(3) ? 6 : 2, 32);
  const TypeLanes types = poses_alone(replicator_of(plan.widths, plan.names));
  probe.ask_or_refuse(op::Receive{plan.widths, plan.names, random_snapshots(types, plan, damage)});
}

void any_mixed_snapshots(Draw& draw, Probe& probe) {
  Random random(draw.word());
  const std::vector<MixedType> types = random_types(random, draw.between(1, 4));
  const Word damage = draw.one_in(2) ? draw.word() : 0;
  const ScriptPlan plan = draw.script_plan(draw.one_in(3) ? 6 : 1, 32);
  probe.ask_or_refuse(
      op::MixedReceive{types, random_snapshots(lanes_by_index(types), plan, damage)});
}

template <std::vector<Bytes> (*snapshots)(const TypeLanes&)>
void large(Draw& /*draw*/, Probe& probe) {
  probe.ask_or_refuse(op::Receive{{}, {}, snapshots(poses_alone({}))});
}

template <std::vector<Bytes> (*snapshots)(const TypeLanes&)>
void large_mixed(Draw& /*draw*/, Probe& probe) {
  const std::vector<MixedType> types = {{type_name(Table()), pose_lanes(Table())},
                                        {transform_name(Axes()), transform_lanes(Axes())}};
  probe.ask_or_refuse(op::MixedReceive{types, snapshots(lanes_by_index(types))});
}

// A receiver of mixed snapshots keeps all the rules of a receiver of poses (MIX-7).
void pose_vectors_as_mixed(Draw& /*draw*/, Probe& probe) {
  for (const VectorCase& each : golden_vectors().cases()) {
    if (const auto* script = each.request.as<op::Receive>()) probe.ask_or_refuse(as_mixed(*script));
  }
}

op::MixedReceive mixed_among_types(Word others) { return as_mixed(receive_among_types(others)); }

void send(Draw& draw, Probe& probe, int most_entities, std::size_t most_steps, int quiet_one_in) {
  const auto network = static_cast<Network>(draw.between(0, kNetworks - 1));
  const bool comes_to_rest = draw.one_in(quiet_one_in);
  const Word seed = draw.word();
  probe.ask_or_refuse(
      send_script(draw.script_plan(most_entities, most_steps), network, seed, comes_to_rest));
}

void few_entities(Draw& draw, Probe& probe) { send(draw, probe, 4, 70, 5); }
void crowd(Draw& draw, Probe& probe) { send(draw, probe, 40, 24, 3); }

void just_fits(Draw& /*draw*/, Probe& probe) {
  for (const EdgeCase& each : full_snapshots(probe.budget_bits()))
    probe.ask_or_refuse(each.request);
}

template <auto make>
void fixed(Draw& /*draw*/, Probe& probe) {
  if constexpr (requires { make(); }) {
    probe.ask_or_refuse(make());
  } else {
    probe.ask_or_refuse(make(probe.budget_bits()));
  }
}

template <auto make>
void many_types(Draw& /*draw*/, Probe& probe) {
  for (const Word others : {kMostOtherTypes - 1, kMostOtherTypes})
    probe.ask_or_refuse(make(others));
}

}  // namespace

std::vector<Property> snapshot_properties() {
  return {Property{"any-snapshots", Part::receiver, {}, {"receive"}, any_snapshots}.one_in(2),
          Property{"crowd", Part::receiver, {}, {"receive"}, large<crowd_snapshots>}.once(),
          Property{"churn", Part::receiver, {}, {"receive"}, large<churn_snapshots>}.once(),
          Property{"long-history", Part::receiver, {}, {"receive"}, large<long_history_snapshots>}
              .once(),
          Property{"many-types", Part::receiver, {}, {"receive"}, many_types<receive_among_types>}
              .once(),
          Property{"few-entities", Part::sender, {}, {"send"}, few_entities}.one_in(4),
          Property{"crowd", Part::sender, {}, {"send"}, crowd}.one_in(20),
          Property{"just-fits", Part::sender, {}, {"send"}, just_fits}.once(),
          Property{"large-crowd", Part::sender, {}, {"send"}, fixed<send_crowd>}.once(),
          Property{"churn", Part::sender, {}, {"send"}, fixed<send_churn>}.once(),
          Property{"long-history", Part::sender, {}, {"send"}, fixed<send_long_history>}.once(),
          Property{"many-types", Part::sender, {}, {"send"}, many_types<send_among_types>}.once()};
}

std::vector<Property> mixed_properties() {
  return {
      Property{"any-snapshots", Part::mixed, {}, {"mixed_receive"}, any_mixed_snapshots}.one_in(2),
      Property{"pose-vectors", Part::mixed, {}, {"mixed_receive"}, pose_vectors_as_mixed}.once(),
      Property{"crowd", Part::mixed, {}, {"mixed_receive"}, large_mixed<crowd_snapshots>}.once(),
      Property{"churn", Part::mixed, {}, {"mixed_receive"}, large_mixed<churn_snapshots>}.once(),
      Property{
          "long-history", Part::mixed, {}, {"mixed_receive"}, large_mixed<long_history_snapshots>}
          .once(),
      Property{"many-types", Part::mixed, {}, {"mixed_receive"}, many_types<mixed_among_types>}
          .once()};
}

}  // namespace posewire::suite
