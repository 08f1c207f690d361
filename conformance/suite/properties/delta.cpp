#include <fmt/format.h>

#include <algorithm>

#include "cases/samples.hpp"
#include "judges/describe.hpp"
#include "judges/geometry.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

struct Movement {
  Widths widths;
  Pose before;
  Pose after;
};

// A bone either turns to anywhere, or a little about one axis, which may change a single level.
Movement some_movement(Draw& draw, Probe& probe) {
  Movement movement{draw.widths(), {kSlots}, {kSlots}};
  std::vector<QuaternionBits> rotations = draw.rotations(kSlots);
  rotations.resize(kSlots, to_bits(kIdentity));
  std::vector<QuaternionBits> moved = rotations;
  const bool a_little = draw.one_in(2);
  for (const Word word : draw.words(draw.one_in(4) ? 4 * kLanes : 6)) {
    Random random(word);
    const std::size_t slot = word % kLanes;
    if (slot == kSlots) {
      movement.after.count = static_cast<std::uint8_t>(random.below(kSlots));
      continue;
    }
    Rotation turned = to_doubles(rotations[slot]);
    const int axis = random.below(4);
    const int divisor = 1 << random.between(2, 8);
    turned[axis] += random.signed_unit() / divisor;
    moved[slot] = a_little ? to_bits(normalised(turned)) : random_rotation(random);
  }
  rotations.insert(rotations.end(), moved.begin(), moved.end());
  const std::vector<Word> words = probe.packed(rotations);
  std::copy_n(words.begin(), kSlots, movement.before.packed.begin());
  std::copy_n(words.begin() + kSlots, kSlots, movement.after.packed.begin());
  return movement;
}

op::DeltaEncode delta_request(Probe& probe, const Movement& movement) {
  Bytes baseline = probe.ask(op::Encode{movement.widths, movement.before}).bytes;
  Bytes current = probe.ask(op::Encode{movement.widths, movement.after}).bytes;
  return op::DeltaEncode{movement.widths, std::move(baseline), std::move(current)};
}

void require_cost(Probe& probe, const Movement& movement, int changed_bits) {
  const op::DeltaEncode request = delta_request(probe, movement);
  const auto delta = probe.ask(request);
  const auto bits = static_cast<Word>(kLanes + changed_bits);
  if (delta.bits == bits && delta.bytes.size() * 8 >= bits) return;
  probe.fail(
      {fmt::format("{}, changed lanes of {} bits in all", describe(request), changed_bits),
       {delta.bits != bits ? difference("bits written", bits, delta.bits)
                           : difference("number of bytes", (bits + 7) / 8, delta.bytes.size())}});
}

void cost(Draw& draw, Probe& probe) {
  const Movement movement = some_movement(draw, probe);
  const Pose before = probe.narrowed(movement.widths, movement.before);
  const Pose after = probe.narrowed(movement.widths, movement.after);
  const auto lane_bits = table_of(movement.widths).lane_bits();
  int bits = before.count == after.count ? 0 : kCountBits;
  for (int slot = 0; slot < kSlots; ++slot) {
    if (before.packed[slot] != after.packed[slot]) bits += lane_bits[slot + 1];
  }
  require_cost(probe, movement, bits);
}

void still_bones(Draw& draw, Probe& probe) {
  Movement movement{draw.widths(), probe.some_pose(draw), {}};
  movement.after =
      draw.one_in(2) ? probe.rounded(movement.widths, movement.before) : movement.before;
  require_cost(probe, movement, 0);
}

void round_trip(Draw& draw, Probe& probe) {
  const Movement movement = some_movement(draw, probe);
  const op::DeltaEncode request = delta_request(probe, movement);
  if (movement.before.count != movement.after.count && request.baseline == request.current)
    probe.fail({describe(request),
                {"it cannot be tested, since poses with different counts have one record"}});
  const auto delta = probe.ask(request);
  const auto rebuilt = probe.ask(op::DeltaDecode{request.widths, request.baseline, delta.bytes});
  if (rebuilt.bytes != request.current) {
    probe.fail({describe(request),
                {"the rebuilt record:", first_difference(request.current, rebuilt.bytes)}});
  }
  if (rebuilt.bits != delta.bits)
    probe.fail({describe(request), {difference("bits read", delta.bits, rebuilt.bits)}});
}

void cut_short(Draw& draw, Probe& probe) {
  op::DeltaEncode request = delta_request(probe, some_movement(draw, probe));
  const int record_size = record_bits(table_of(request.widths));
  const int victim = draw.between(0, 3);
  const auto delta = probe.ask(request);
  if (victim == 0) {
    probe.require_refusal(
        op::DeltaDecode{request.widths, request.baseline, draw.cut_short(delta.bytes, delta.bits)});
    return;
  }
  Bytes& record = victim == 3 ? request.current : request.baseline;
  record = draw.cut_short(record, record_size);
  probe.require_refusal(victim == 1 ? Request(op::DeltaDecode{request.widths, record, delta.bytes})
                                    : request);
}

void any_delta(Draw& draw, Probe& probe, bool decodes) {
  const Widths widths = draw.widths();
  const Table table = table_of(widths);
  const Pose pose = draw.any_pose();
  const Record baseline = to_record(table, pose);
  const Record current = to_record(table, draw.changed(pose));
  Delta delta = make_delta(baseline, current);
  if (decodes && draw.one_in(6)) {
    const int lane = draw.between(0, kSlots);
    delta[lane] = current[lane];
  }
  Bytes first = record_bytes(table, baseline);
  Bytes second = decodes ? delta_bytes(table, delta) : record_bytes(table, current);
  Bytes& victim = draw.one_in(3) ? first : second;
  victim = draw.damaged(victim);
  probe.ask_or_refuse(decodes ? Request(op::DeltaDecode{widths, first, second})
                              : op::DeltaEncode{widths, first, second});
}

void any_delta_encode(Draw& draw, Probe& probe) { any_delta(draw, probe, false); }
void any_delta_decode(Draw& draw, Probe& probe) { any_delta(draw, probe, true); }

}  // namespace

std::vector<Property> delta_properties() {
  constexpr Part kPart = Part::delta;
  return {
      Property{"cost", kPart, Rule("DEL-6"), {"pack", "narrow", "encode", "delta_encode"}, cost},
      Property{"still-bones",
               kPart,
               Rule("DEL-7"),
               {"pack", "narrow", "widen", "encode", "delta_encode"},
               still_bones},
      Property{"round-trip",
               kPart,
               Rule("DEL-8"),
               {"pack", "encode", "delta_encode", "delta_decode"},
               round_trip}
          .as_foundation(),
      Property{"cut-short",
               kPart,
               Rule("DEL-9"),
               {"pack", "encode", "delta_encode", "delta_decode"},
               cut_short},
      Property{"any-encode", kPart, {}, {"delta_encode"}, any_delta_encode},
      Property{"any-decode", kPart, {}, {"delta_decode"}, any_delta_decode}};
}

}  // namespace posewire::suite
