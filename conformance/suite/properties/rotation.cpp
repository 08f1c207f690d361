#include "properties/round_trip.hpp"

namespace posewire::suite {
namespace {

void error_bound(Draw& draw, Probe& probe) {
  require_within_bound(probe, round_trip(probe, {}, draw.rotations(16)));
}
void bias(Draw& /*draw*/, Probe& probe) { require_no_bias(probe, {}); }
void unit_length(Draw& draw, Probe& probe) {
  require_unit_length(probe, round_trip(probe, {}, draw.rotations(16)));
}
void any_pack(Draw& draw, Probe& probe) { probe.ask_or_refuse(op::Pack{draw.any_quaternions(48)}); }
void any_unpack(Draw& draw, Probe& probe) { probe.ask_or_refuse(op::Unpack{draw.words(48)}); }
void sweep_pack(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Swept::pack); }
void sweep_unpack(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Swept::unpack); }

}  // namespace

std::vector<Property> rotation_properties() {
  constexpr Part kPart = Part::rotation;
  return {Property{"error-bound", kPart, Rule("ROT-14"), {"pack", "unpack"}, error_bound}
              .as_foundation(),
          Property{"bias", kPart, Rule("ROT-15"), {"pack", "unpack"}, bias}.once(),
          Property{"unit-length", kPart, Rule("ROT-16"), {"pack", "unpack"}, unit_length},
          Property{"any-pack", kPart, {}, {"pack"}, any_pack},
          Property{"any-unpack", kPart, {}, {"unpack"}, any_unpack},
          Property{"sweep-pack", kPart, Rule("PRO-3"), {"pack", "sweep"}, sweep_pack}
              .one_in(20)
              .not_for_fuzzers(),
          Property{"sweep-unpack", kPart, Rule("PRO-3"), {"unpack", "sweep"}, sweep_unpack}
              .one_in(20)
              .not_for_fuzzers()};
}

}  // namespace posewire::suite
