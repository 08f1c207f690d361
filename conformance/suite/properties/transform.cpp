#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cases/game_samples.hpp"
#include "judges/describe.hpp"
#include "judges/judge.hpp"
#include "properties/property.hpp"
#include "properties/round_trip.hpp"
#include "protocol/reference_codec.hpp"
#include "protocol/sweep.hpp"

namespace posewire::suite {
namespace {

constexpr double kPositionBound = 0.016;

Axes some_axes(Draw& draw) {
  return draw.one_in(2) ? *Axes::Of(draw.between(1, Axes::kAll)) : Axes();
}

void position_round_trip(Draw& draw, Probe& probe) {
  Random random(draw.word());
  Transform sent = random_transform(random).floats();
  if (draw.one_in(8)) sent.position = {-1000, 0, 1000};
  const op::TransformEncode request{{}, TransformBits::of(sent)};
  const Transform back =
      probe.ask(op::TransformDecode{{}, probe.ask(request).bytes}).transform.floats();
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(double{back.position[axis]} - sent.position[axis]) <= kPositionBound) continue;
    probe.fail({describe(request),
                {fmt::format("{} is {}, and comes back as {}", kComponentNames[axis],
                             sent.position[axis], back.position[axis])}});
  }
}

void rotation_round_trip(Draw& draw, Probe& probe) {
  Transform sent{{}, to_floats(draw.rotations(1)[0])};
  sent.teleports = static_cast<std::uint8_t>(draw.between(0, 255));
  const op::TransformEncode request{{}, TransformBits::of(sent)};
  const TransformBits back = probe.ask(op::TransformDecode{{}, probe.ask(request).bytes}).transform;
  const RoundTrip trip{{}, {to_bits(sent.rotation)}, {back.rotation_bits()}};
  require_unit_length(probe, trip);
  require_within_bound(probe, trip);
  if (back.teleports != sent.teleports)
    probe.fail({describe(request), {difference("teleports", sent.teleports, back.teleports)}});
}

void any_transform(Draw& draw, Probe& probe) {
  Random random(draw.word());
  TransformBits transform = random_transform(random);
  for (FloatBits& axis : transform.position) {
    const int style = draw.between(0, 3);
    if (style == 3) axis.bits = draw.word();
    if (style != 1 && style != 2) continue;
    const auto boundary = std::bit_cast<Word>(least_position_of(draw.between(1, 65535)));
    axis.bits = boundary + static_cast<Word>(draw.between(-1, 1));
  }
  for (const QuaternionBits& rotation : draw.any_quaternions(1))
    transform.rotation = std::bit_cast<std::array<FloatBits, 4>>(rotation);
  probe.ask_or_refuse(op::TransformEncode{some_axes(draw), transform});
}

void any_transform_record(Draw& draw, Probe& probe) {
  Random random(draw.word());
  op::TransformDecode request{some_axes(draw)};
  const Lanes lanes = transform_lanes(request.axes);
  request.bytes = draw.damaged(values_bytes(lanes, random_values(random, lanes)));
  if (draw.one_in(2)) request.held = random_transform(random);
  probe.ask_or_refuse(request);
}

// Neighbouring floats mostly share a level, so it sweeps across a boundary.
void sweep_position(Draw& draw, Probe& probe) {
  const auto boundary = std::bit_cast<Word>(least_position_of(draw.between(1, 65535)));
  const op::Sweep sweep{Swept::position, 0, boundary - 1, kPositionsInARequest};
  const Reply ordinary = probe.ask_or_refuse(ordinary_request(sweep));
  if (!ordinary.ok()) return;
  const Judgement judgement = judge_sweep_by(ordinary, sweep, probe.accepted(sweep));
  for (const Finding& finding : judgement.findings()) probe.fail(finding.message);
}

}  // namespace

std::vector<Property> transform_properties() {
  return {Property{"round-trip",
                   Part::transform,
                   Rule("TRF-13"),
                   {"transform_encode", "transform_decode"},
                   position_round_trip}
              .as_foundation(),
          Property{"rotation",
                   Part::transform,
                   Rule("TRF-14"),
                   {"transform_encode", "transform_decode"},
                   rotation_round_trip},
          Property{"any-transform", Part::transform, {}, {"transform_encode"}, any_transform},
          Property{"any-record", Part::transform, {}, {"transform_decode"}, any_transform_record},
          Property{"sweep-position",
                   Part::transform,
                   Rule("PRO-3"),
                   {"sweep", "transform_encode"},
                   sweep_position}
              .one_in(20)
              .not_for_fuzzers()};
}

}  // namespace posewire::suite
