// Checks that rotation and narrowing share. With no width, a rotation is only packed and unpacked.
#pragma once

#include "properties/property.hpp"

namespace posewire::suite {

struct RoundTrip {
  std::optional<int> width;
  std::vector<QuaternionBits> sent;
  std::vector<QuaternionBits> received;
};

RoundTrip round_trip(Probe& probe, std::optional<int> width, std::vector<QuaternionBits> rotations);

void require_unit_length(Probe& probe, const RoundTrip& trip);
void require_within_bound(Probe& probe, const RoundTrip& trip);
void require_no_bias(Probe& probe, std::optional<int> width);

void require_sweep_agrees(Draw& draw, Probe& probe, Swept of);

}  // namespace posewire::suite
