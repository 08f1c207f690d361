#include "properties/round_trip.hpp"
#include "protocol/requests.hpp"

namespace posewire::suite {
namespace {

void error_bound(Draw& draw, Probe& probe) {
  require_within_bound(probe, round_trip(probe, {}, draw.rotations(16)));
}
void bias(Draw& /*draw*/, Probe& probe) { require_no_bias(probe, {}); }
void unit_length(Draw& draw, Probe& probe) {
  require_unit_length(probe, round_trip(probe, {}, draw.rotations(16)));
}
void any_pack(Draw& draw, Probe& probe) {
  probe.judge_reply_to(ask::pack(draw.any_quaternions(48)));
}
void any_unpack(Draw& draw, Probe& probe) { probe.judge_reply_to(ask::unpack(draw.words(48))); }
void sweep_pack(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Op::pack); }
void sweep_unpack(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Op::unpack); }

}  // namespace

std::vector<Property> rotation_properties() {
  constexpr Part kPart = Part::rotation;
  return {{"error-bound", kPart, Rule("ROT-14"), {Op::pack, Op::unpack}, error_bound},
          {"bias", kPart, Rule("ROT-15"), {Op::pack, Op::unpack}, bias, 0},
          {"unit-length", kPart, Rule("ROT-16"), {Op::pack, Op::unpack}, unit_length},
          {"any-pack", kPart, {}, {Op::pack}, any_pack},
          {"any-unpack", kPart, {}, {Op::unpack}, any_unpack},
          {"sweep-pack", kPart, Rule("PRO-3"), {Op::pack, Op::sweep}, sweep_pack, 20},
          {"sweep-unpack", kPart, Rule("PRO-3"), {Op::unpack, Op::sweep}, sweep_unpack, 20}};
}

}  // namespace posewire::suite
