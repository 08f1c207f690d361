#include "properties/property.hpp"

namespace posewire::suite {
namespace {

void any_snapshots(Draw& draw, Probe& probe) {
  const Word damage = draw.one_in(2) ? draw.word() : 0;
  probe.ask_or_refuse(receive_script(draw.script_plan(draw.one_in(3) ? 6 : 2, 32), damage));
}

void send(Draw& draw, Probe& probe, int most_entities, std::size_t most_steps) {
  const auto network = static_cast<Network>(draw.between(0, kNetworks - 1));
  const int quiet_steps = draw.one_in(5) ? 22 : 0;
  const Word seed = draw.word();
  probe.ask_or_refuse(
      send_script(draw.script_plan(most_entities, most_steps), network, seed, quiet_steps));
}

void few_entities(Draw& draw, Probe& probe) { send(draw, probe, 4, 70); }
void crowd(Draw& draw, Probe& probe) { send(draw, probe, 40, 24); }

}  // namespace

std::vector<Property> snapshot_properties() {
  return {{"any-snapshots", Part::receiver, {}, {"receive"}, any_snapshots, 2},
          {"few-entities", Part::sender, {}, {"send"}, few_entities, 4},
          {"crowd", Part::sender, {}, {"send"}, crowd, 20}};
}

}  // namespace posewire::suite
