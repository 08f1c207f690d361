#include "cases/game_samples.hpp"
#include "properties/property.hpp"

namespace posewire::suite {
namespace {

void any_mixed_snapshots(Draw& draw, Probe& probe) {
  MixedPlan plan{draw.word()};
  plan.types = draw.between(1, 4);
  plan.entities = draw.one_in(3) ? draw.between(1, 6) : 1;
  plan.snapshots = draw.between(1, 30);
  plan.ends_badly = draw.one_in(2);
  probe.ask_or_refuse(mixed_script(plan));
}

}  // namespace

std::vector<Property> mixed_properties() {
  return {{"any-snapshots", Part::mixed, {}, {"mixed_receive"}, any_mixed_snapshots, 2}};
}

}  // namespace posewire::suite
