#include <fmt/format.h>

#include <algorithm>

#include "cases/game_samples.hpp"
#include "judges/describe.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

op::LanesEncode some_records(const Lanes& lanes, Random& random) {
  const Values before = random_values(random, lanes);
  const Values after = moved_values(random, lanes, before);
  return {lanes, values_bytes(lanes, before), values_bytes(lanes, after)};
}

Lanes some_lanes(Draw& draw, Random& random) {
  return random_lanes(random,
                      draw.one_in(40) ? draw.between(1, kMaxLanes - 2) : draw.between(1, 8));
}

// With no padding, any bytes are a record in every order of bits, bytes and words.
Lanes filling_words(Lanes lanes) {
  while (values_bits(lanes) % 64 != 0) lanes.push_back({32 - values_bits(lanes) % 32});
  return lanes;
}

void lanes_round_trip(Draw& draw, Probe& probe) {
  Random random(draw.word());
  const op::LanesEncode records = some_records(filling_words(some_lanes(draw, random)), random);
  const auto delta = probe.ask(records);
  auto rebuilt = probe.ask(op::LanesDecode{records.lanes, records.baseline, delta.bytes});
  rebuilt.bytes.resize(
      std::min(rebuilt.bytes.size(), records.current.size()));  // padding is its own
  if (rebuilt.bytes != records.current)
    probe.fail({describe(records), {first_difference(records.current, rebuilt.bytes)}});
  if (rebuilt.bits != delta.bits)
    probe.fail({describe(records), {difference("bits read", delta.bits, rebuilt.bits)}});
}

// Lanes of one width that fill words, so that as many differ in every order.
void lanes_cost(Draw& draw, Probe& probe) {
  Random random(draw.word());
  const int width = 8 << draw.between(0, 2);
  Lanes lanes = random_lanes(random, 64 / width * draw.between(1, 3));
  for (Lane& lane : lanes) lane.bits = width;
  const Values before = random_values(random, lanes);
  const Values after = draw.one_in(3) ? before : moved_values(random, lanes, before);
  auto least = static_cast<Word>(lanes.size());
  Word most = least;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    least += before[i] == after[i] ? 0 : 1;
    most += before[i] == after[i] ? 0 : lanes[i].bits + 2;
  }
  const op::LanesEncode request{lanes, values_bytes(lanes, before), values_bytes(lanes, after)};
  const Word bits = probe.ask(request).bits;
  if (bits >= least && bits <= most) return;
  probe.fail(
      {describe(request),
       {difference("bits written", fmt::format("{} to {}", least, most), std::to_string(bits))}});
}

void any_lane_records(Draw& draw, Probe& probe) {
  Random random(draw.word());
  op::LanesEncode request = some_records(some_lanes(draw, random), random);
  Bytes& harmed = draw.one_in(2) ? request.baseline : request.current;
  harmed = draw.damaged(harmed);
  probe.ask_or_refuse(request);
}

void any_lane_delta(Draw& draw, Probe& probe) {
  Random random(draw.word());
  const Lanes lanes = some_lanes(draw, random);
  const Bytes baseline = values_bytes(lanes, random_values(random, lanes));
  const Bytes delta = changes_bytes(lanes, random_changes(random, lanes));
  probe.ask_or_refuse(op::LanesDecode{lanes, baseline, draw.damaged(delta)});
}

}  // namespace

std::vector<Property> lanes_properties() {
  return {Property{"round-trip",
                   Part::lanes,
                   Rule("LAN-9"),
                   {"lanes_encode", "lanes_decode"},
                   lanes_round_trip}
              .as_foundation(),
          Property{"cost", Part::lanes, Rule("LAN-10"), {"lanes_encode"}, lanes_cost}.one_in(2),
          Property{"any-records", Part::lanes, {}, {"lanes_encode"}, any_lane_records},
          Property{"any-delta", Part::lanes, {}, {"lanes_decode"}, any_lane_delta}};
}

}  // namespace posewire::suite
