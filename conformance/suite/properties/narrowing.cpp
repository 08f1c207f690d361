#include <fmt/format.h>

#include <bit>

#include "judges/describe.hpp"
#include "properties/round_trip.hpp"
#include "support/text.hpp"

namespace posewire::suite {
namespace {

std::vector<Word> some_lanes(Draw& draw, Probe& probe, int width) {
  return probe.ask(op::Narrow{width_of(width), probe.packed(draw.rotations(16))}).narrowed;
}

void narrowed_relay(Draw& draw, Probe& probe) {
  const int width = draw.width();
  const std::vector<Word> lanes = some_lanes(draw, probe, width);
  const std::vector<Word> again =
      probe.ask(op::Narrow{width_of(width), probe.ask(op::Widen{width_of(width), lanes}).packed})
          .narrowed;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (again[i] == lanes[i]) continue;
    probe.fail({fmt::format("width {}, lane value {}", width, hex_word(lanes[i])),
                {difference("widened and narrowed", hex_word(lanes[i]), hex_word(again[i]))}});
  }
}

void lane_fits(Draw& draw, Probe& probe) {
  const int width = draw.width();
  const int bits = width_of(width).lane_bits();
  for (const Word lane : some_lanes(draw, probe, width)) {
    if (static_cast<int>(std::bit_width(lane)) <= bits) continue;
    probe.fail({fmt::format("width {}, lane value {}", width, hex_word(lane)),
                {difference("bits", fmt::format("at most {}", bits),
                            std::to_string(std::bit_width(lane)))}});
  }
}

void narrowed_error_bound(Draw& draw, Probe& probe) {
  const int width = draw.width();
  const RoundTrip trip = round_trip(probe, width, draw.rotations(16));
  require_unit_length(probe, trip);
  require_within_bound(probe, trip);
}

void narrowed_bias(Draw& /*draw*/, Probe& probe) {
  for (int width = Table::MaxBits; width >= Table::MinBits; --width) require_no_bias(probe, width);
}

void any_narrow(Draw& draw, Probe& probe) {
  const int width = draw.width();
  probe.ask_or_refuse(op::Narrow{width_of(width), draw.words(48)});
}

void any_widen(Draw& draw, Probe& probe) {
  const int width = draw.width();
  const bool clean = !draw.one_in(4);
  std::vector<Word> lanes = draw.words(48);
  for (Word& lane : lanes) {
    if (clean) lane = join_fields(split_fields(lane, width), width);
  }
  probe.ask_or_refuse(op::Widen{width_of(width), lanes});
}

void sweep_narrow(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Swept::narrow); }
void sweep_widen(Draw& draw, Probe& probe) { require_sweep_agrees(draw, probe, Swept::widen); }

}  // namespace

std::vector<Property> narrowing_properties() {
  constexpr Part kPart = Part::narrowing;
  const std::vector<Op> all = {"pack", "unpack", "narrow", "widen"};
  return {Property{"relay", kPart, Rule("NAR-6"), {"pack", "narrow", "widen"}, narrowed_relay},
          Property{"lane-fits", kPart, Rule("NAR-7"), {"pack", "narrow"}, lane_fits},
          Property{"error-bound", kPart, Rule("NAR-8"), all, narrowed_error_bound}.as_foundation(),
          Property{"bias", kPart, Rule("NAR-9"), all, narrowed_bias}.once(),
          Property{"any-narrow", kPart, {}, {"narrow"}, any_narrow},
          Property{"any-widen", kPart, {}, {"widen"}, any_widen},
          Property{"sweep-narrow", kPart, Rule("PRO-3"), {"narrow", "sweep"}, sweep_narrow}
              .one_in(20)
              .not_for_fuzzers(),
          Property{"sweep-widen", kPart, Rule("PRO-3"), {"widen", "sweep"}, sweep_widen}
              .one_in(20)
              .not_for_fuzzers()};
}

}  // namespace posewire::suite
