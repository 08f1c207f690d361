#include <fmt/format.h>

#include <algorithm>

#include "judges/describe.hpp"
#include "properties/property.hpp"
#include "protocol/reference_codec.hpp"

namespace posewire::suite {
namespace {

Message where(const Widths& widths, const Pose& pose, std::vector<std::string> lines = {}) {
  return {describe(op::Encode{widths, pose}), std::move(lines)};
}

void size(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Pose pose = probe.some_pose(draw);
  const auto bits = static_cast<Word>(record_bits(table_of(widths)));
  const auto record = probe.ask(op::Encode{widths, pose});
  if (record.bits != bits)
    probe.fail(where(widths, pose, {difference("bits written", bits, record.bits)}));
  if (record.bytes.size() * 8 < bits) {
    probe.fail(
        where(widths, pose, {difference("number of bytes", (bits + 7) / 8, record.bytes.size())}));
  }
  const Word read = probe.ask(op::Decode{widths, record.bytes}).bits;
  if (read != bits) probe.fail(where(widths, pose, {difference("bits read", bits, read)}));
}

// Encodes a pose, lets `between` happen, and packs and encodes it again.
template <class Between>
void require_repeatable(Draw& draw, Probe& probe, std::string_view when, Between between) {
  const Widths widths = draw.widths();
  const std::vector<QuaternionBits> rotations = draw.rotations(kSlots);
  const auto encode = [&] { return probe.ask(op::Encode{widths, probe.pose_of(rotations)}).bytes; };
  const Bytes first = encode();
  between(widths);
  const Bytes second = encode();
  if (first == second) return;
  probe.fail_in_sequence(
      {"table " + describe(widths),
       {fmt::format("the same pose, {}:", when), first_difference(first, second)}});
}

void repeat_at_once(Draw& draw, Probe& probe) {
  require_repeatable(draw, probe, "encoded twice in a row", [](const Widths& /*widths*/) {});
}

void repeat_after_others(Draw& draw, Probe& probe) {
  require_repeatable(draw, probe, "encoded again after another", [&](const Widths& widths) {
    const Widths other = draw.one_in(2) ? draw.widths() : widths;
    probe.ask(op::Decode{other, probe.ask(op::Encode{other, probe.some_pose(draw)}).bytes});
  });
}

void repeat_after_restart(Draw& draw, Probe& probe) {
  require_repeatable(draw, probe, "encoded again by a new process",
                     [&](const Widths& /*widths*/) { probe.restart(); });
}

void relay(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Pose pose = probe.some_pose(draw);
  const Pose rounded = probe.rounded(widths, pose);
  const Bytes record = probe.ask(op::Encode{widths, pose}).bytes;
  const Pose decoded = probe.ask(op::Decode{widths, record}).pose;
  if (decoded != rounded) {
    Message message = where(widths, pose, {"decoded, against its own narrow and widen:"});
    compare_poses(message, rounded, decoded);
    probe.fail(message);
  }
  const Bytes again = probe.ask(op::Encode{widths, decoded}).bytes;
  if (again != record)
    probe.fail(
        where(widths, pose, {"decoded and encoded again:", first_difference(record, again)}));
}

void hidden_difference(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Pose pose = probe.some_pose(draw);
  const Pose rounded = probe.rounded(widths, pose);
  const Bytes record = probe.ask(op::Encode{widths, pose}).bytes;
  const Bytes other = probe.ask(op::Encode{widths, rounded}).bytes;
  if (other == record) return;
  probe.fail(
      where(widths, pose,
            {"with each slot narrowed and widened first:", first_difference(record, other)}));
}

void independent_slots(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Pose pose = probe.some_pose(draw);
  const int slot = draw.between(0, kSlots - 1);
  Pose changed = pose;
  changed.packed[slot] = probe.packed(draw.rotations(4)).front();
  const auto through = [&](const Pose& sent) {
    return probe.ask(op::Decode{widths, probe.ask(op::Encode{widths, sent}).bytes}).pose;
  };
  Pose before = through(pose);
  const Pose after = through(changed);
  before.packed[slot] = after.packed[slot];
  if (before == after) return;
  Message message = where(widths, pose, {fmt::format("after a change to slot {} alone:", slot)});
  compare_poses(message, before, after);
  probe.fail(message);
}

void record_cut_short(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Pose pose = probe.some_pose(draw);
  probe.require_refusal(op::Decode{widths, draw.cut_short(probe.ask(op::Encode{widths, pose}).bytes,
                                                          record_bits(table_of(widths)))});
}

void any_encode(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  probe.ask_or_refuse(op::Encode{widths, draw.any_pose()});
}

void any_decode(Draw& draw, Probe& probe) {
  const Widths widths = draw.widths();
  const Table table = table_of(widths);
  probe.ask_or_refuse(
      op::Decode{widths, draw.damaged(record_bytes(table, to_record(table, draw.any_pose())))});
}

}  // namespace

std::vector<Property> record_properties() {
  constexpr Part kPart = Part::record;
  const std::vector<Op> both = {"pack", "encode", "decode"};
  return {
      Property{"size", kPart, Rule("REC-1"), both, size},
      Property{"repeat-at-once", kPart, Rule("REC-7"), {"pack", "encode"}, repeat_at_once}.one_in(
          4),
      Property{"repeat-after-others", kPart, Rule("REC-7"), both, repeat_after_others},
      Property{
          "repeat-after-restart", kPart, Rule("REC-7"), {"pack", "encode"}, repeat_after_restart}
          .one_in(100)
          .not_for_fuzzers(),
      Property{
          "relay", kPart, Rule("REC-8"), {"pack", "narrow", "widen", "encode", "decode"}, relay}
          .as_foundation(),
      Property{"hidden-difference",
               kPart,
               Rule("REC-9"),
               {"pack", "narrow", "widen", "encode"},
               hidden_difference},
      Property{"independent-slots", kPart, Rule("REC-10"), both, independent_slots},
      Property{"cut-short", kPart, Rule("REC-11"), both, record_cut_short},
      Property{"any-encode", kPart, {}, {"encode"}, any_encode},
      Property{"any-decode", kPart, {}, {"decode"}, any_decode}};
}

}  // namespace posewire::suite
