#include "properties/round_trip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "judges/judge.hpp"
#include "protocol/sweep.hpp"

namespace posewire::suite {
namespace {

constexpr double kLengthTolerance = 1e-3;
constexpr double kMaxBiasSteps = 0.6;

std::string at_width(std::optional<int> width) {
  return width ? fmt::format("width {}, ", *width) : "";
}

Message account_of(const RoundTrip& trip, std::size_t i, const std::string& finding) {
  return {fmt::format("{}rotation {}", at_width(trip.width), describe(trip.sent[i])),
          {"came back as " + describe(trip.received[i]), finding}};
}

}  // namespace

RoundTrip round_trip(Probe& probe, std::optional<int> width,
                     std::vector<QuaternionBits> rotations) {
  std::vector<Word> words = probe.packed(rotations);
  if (width)
    words = probe
                .ask(op::Widen{width_of(*width),
                               probe.ask(op::Narrow{width_of(*width), words}).narrowed})
                .packed;
  return {width, std::move(rotations), probe.ask(op::Unpack{words}).quaternions};
}

void require_unit_length(Probe& probe, const RoundTrip& trip) {
  for (std::size_t i = 0; i < trip.sent.size(); ++i) {
    const Rotation received = to_doubles(trip.received[i]);
    const double length = std::sqrt(dot(received, received));
    if (std::abs(length - 1) <= kLengthTolerance) continue;
    probe.fail(account_of(trip, i, difference("length", "1", fmt::format("{:.6g}", length))));
  }
}

void require_within_bound(Probe& probe, const RoundTrip& trip) {
  const double bound = error_bound_degrees(width_of(trip.width.value_or(Table::MaxBits)));
  for (std::size_t i = 0; i < trip.sent.size(); ++i) {
    const double error = degrees_between(to_doubles(trip.sent[i]), to_doubles(trip.received[i]));
    if (error <= bound) continue;
    probe.fail(account_of(trip, i,
                          difference("error in degrees", fmt::format("at most {}", bound),
                                     fmt::format("{:.3f}", error))));
  }
}

// A random sample would need a million rotations to see a tenth of a step under the error of width
// 4. An even grid cancels that error instead, and the tapering weight makes it cancel wherever the
// codec's runs of levels begin.
void require_no_bias(Probe& probe, std::optional<int> width) {
  constexpr int kSamples = 1024;
  constexpr double kReachSteps = 256;
  std::vector<QuaternionBits> rotations;
  for (int i = 0; i < kSamples; ++i) {
    Rotation rotation{};
    for (int kept = 0; kept < 3; ++kept) {
      const int place = (i + kept * kSamples / 3) % kSamples;
      rotation[kept] = ((place + 0.5) / kSamples * 2 - 1) * kReachSteps * kStep;
    }
    rotation[3] = std::sqrt(1 - dot(rotation, rotation));
    rotations.push_back(to_bits(rotation));
  }
  const RoundTrip trip = round_trip(probe, width, rotations);
  for (int kept = 0; kept < 3; ++kept) {
    double total = 0;
    double weights = 0;
    for (int i = 0; i < kSamples; ++i) {
      const Rotation sent = to_doubles(trip.sent[i]);
      const Rotation received = to_doubles(trip.received[i]);
      const double weight = 1 - std::abs(sent[kept]) / (kReachSteps * kStep);
      total += weight * ((dot(sent, received) < 0 ? -received[kept] : received[kept]) - sent[kept]);
      weights += weight;
    }
    const double bias = total / weights / kStep;
    if (std::abs(bias) <= kMaxBiasSteps) continue;
    probe.fail(
        {fmt::format("{}component {} of 1,024 rotations", at_width(width), kComponentNames[kept]),
         {difference("mean signed error in steps", "within 0.6", fmt::format("{:+.2f}", bias))}});
  }
}

void require_sweep_agrees(Draw& draw, Probe& probe, Swept of) {
  op::Sweep sweep{of};
  if (sweep.has_width()) sweep.width = draw.width();
  sweep.count = static_cast<Word>(draw.between(1, 64));
  const Word last_start = 0 - sweep.count;
  sweep.start = draw.one_in(4) ? last_start : std::min(draw.word(), last_start);

  const Reply ordinary = probe.ask_or_refuse(ordinary_request(sweep));
  if (!ordinary.ok()) return;
  const Judgement judgement = judge_sweep_by(ordinary, sweep, probe.accepted(sweep));
  for (const Finding& finding : judgement.findings()) probe.fail(finding.message);
}

}  // namespace posewire::suite
