#include "cases/edges.hpp"
#include "cases/large.hpp"
#include "properties/property.hpp"

namespace posewire::suite {
namespace {

void any_snapshots(Draw& draw, Probe& probe) {
  const Word damage = draw.one_in(2) ? draw.word() : 0;
  probe.ask_or_refuse(receive_script(draw.script_plan(draw.one_in(3) ? 6 : 2, 32), damage));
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
  return {{"any-snapshots", Part::receiver, {}, {"receive"}, any_snapshots, 2},
          {"crowd", Part::receiver, {}, {"receive"}, fixed<receive_crowd>, 0},
          {"churn", Part::receiver, {}, {"receive"}, fixed<receive_churn>, 0},
          {"long-history", Part::receiver, {}, {"receive"}, fixed<receive_long_history>, 0},
          {"many-types", Part::receiver, {}, {"receive"}, many_types<receive_among_types>, 0},
          {"few-entities", Part::sender, {}, {"send"}, few_entities, 4},
          {"crowd", Part::sender, {}, {"send"}, crowd, 20},
          {"just-fits", Part::sender, {}, {"send"}, just_fits, 0},
          {"large-crowd", Part::sender, {}, {"send"}, fixed<send_crowd>, 0},
          {"churn", Part::sender, {}, {"send"}, fixed<send_churn>, 0},
          {"long-history", Part::sender, {}, {"send"}, fixed<send_long_history>, 0},
          {"many-types", Part::sender, {}, {"send"}, many_types<send_among_types>, 0}};
}

}  // namespace posewire::suite
