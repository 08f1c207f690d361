#include <fmt/format.h>

#include "cases/samples.hpp"
#include "protocol/reference_codec.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

// Deltas from one random pose, under one table.
class Deltas {
 public:
  Deltas(VectorSet& set, const ShapedTable& shaped)
      : set_(set),
        shaped_(shaped),
        table_(table_of(shaped.widths)),
        random_("delta " + shaped.name),
        pose_(distinct_pose(random_)) {}

  // Slots where the width changes are the likeliest to move.
  void add_shape() {
    Pose current = pose_;
    const Widths widths = widths_of(table_);
    for (int slot = 0; slot < kSlots; ++slot) {
      const bool at_an_edge = widths[slot] != widths[slot == 0 ? 1 : slot - 1];
      if (random_.percent(at_an_edge ? 85 : 35))
        current.packed[slot] = moved(current.packed[slot], random_);
    }
    if (random_.percent(25)) current.count = static_cast<std::uint8_t>(random_.below(kSlots));
    add_both(shaped_.name, shaped_.about, pose_, current, shaped_.cell);
  }

  void add_changes() {
    add_both(named("nothing"), "no lane changes: 25 bits", pose_, pose_);
    Pose all = pose_;
    Pose hidden = pose_;
    for (int slot = 0; slot < kSlots; ++slot) {
      Pose one = pose_;
      one.packed[slot] = all.packed[slot] = moved(pose_.packed[slot], random_);
      hidden.packed[slot] = nudged(pose_.packed[slot], table_.widths()[slot], random_);
      add_both(named("one", fmt::format("slot-{}", slot)), "one lane changes", pose_, one);
    }
    add_both(named("hidden"), "every bone moves by less than narrowing keeps", pose_, hidden);
    add_both(named("all-slots"), "longer than the record, and still a delta", pose_, all);
    all.count = 7;
    add_both(named("everything"), "longer than the record, and still a delta", pose_, all);
    add_both(named("to-zero"), "lanes that become 0 are still sent", pose_, Pose());
    add_both(named("from-zero"), "a baseline of zeros is a baseline like any other", Pose(), pose_);
    Pose ones{255};
    ones.packed.fill(~Word{0});
    add_both(named("to-ones"), "no lane value can stand for unchanged", pose_, ones);
    add_both(named("from-ones"), "no lane value can stand for no baseline", ones, pose_);

    // Each slot differs in one bit, and between them every bit of a lane is tried.
    const auto lane_bits = table_.lane_bits();
    for (const int shift : {0, 12, 24}) {
      Record current = to_record(table_, pose_);
      for (int lane = 1; lane < kLanes; ++lane)
        current[lane] ^= Word{1} << ((lane - 1 + shift) % lane_bits[lane]);
      add_records(named("single-bits", std::to_string(shift)), {}, "one bit of each lane changes",
                  to_record(table_, pose_), current, {});
    }
    for (const int bit : {0, 1}) {
      Pose turned = pose_;
      for (Word& word : turned.packed) word ^= Word{1} << bit;
      add_both(named("selectors", std::to_string(bit)), "only the selectors change", pose_, turned);
    }
  }

  void add_counts() {
    for (const auto& [from, to] : std::vector<std::pair<int, int>>{
             {24, 23}, {0, 24}, {24, 25}, {25, 24}, {25, 26}, {200, 200}, {127, 255}}) {
      Record before = to_record(table_, pose_);
      Record after = before;
      before[0] = from;
      after[0] = to;
      std::vector<Rule> rules;
      if (from > kSlots || to > kSlots) rules.emplace_back(Rule("DEL-3"));
      add_records(named("count", fmt::format("{}-to-{}", from, to)), rules,
                  "the count is a lane like any other", before, after, {});
    }
    const Record record = to_record(table_, pose_);
    for (const int lane : {0, 1, kSlots, kLanes}) {
      Delta delta;
      for (int each = 0; each < kLanes; ++each) {
        if (each == lane || lane == kLanes) delta[each] = record[each];
      }
      set_.add("delta/" + named("redundant", lane == kLanes ? "all" : fmt::format("lane-{}", lane)),
               {"DEL-4"}, "flagged, though equal to the baseline",
               op::DeltaDecode{shaped_.widths, record_bytes(table_, record),
                               delta_bytes(table_, delta)});
    }
  }

  void add_truncations(bool at_each_byte) {
    const Record before = to_record(table_, pose_);
    Record after = to_record(table_, distinct_pose(random_));
    after[0] = 3;
    const Bytes baseline = record_bytes(table_, before);
    const Bytes current = record_bytes(table_, after);
    const Bytes delta = delta_bytes(table_, make_delta(before, after));
    const auto each_cut = [&](std::string_view input, const Bytes& whole, const char* about,
                              auto make_request) {
      for (std::size_t size = at_each_byte ? 0 : whole.size() - 1; size < whole.size(); ++size) {
        set_.add(
            "delta/" + named("cut", fmt::format("{}/{}", input, size)), {"DEL-5"}, about,
            make_request(Bytes(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size))));
      }
    };
    const Widths& widths = shaped_.widths;
    add_records(named("cut", "none"), {}, "just long enough", before, after, {});
    each_cut("encoder-baseline", baseline, "cut short", [&](const Bytes& cut) {
      return op::DeltaEncode{widths, cut, current};
    });
    each_cut("current", current, "cut short", [&](const Bytes& cut) {
      return op::DeltaEncode{widths, baseline, cut};
    });
    each_cut("decoder-baseline", baseline, "cut short, though the delta replaces every lane",
             [&](const Bytes& cut) {
               return op::DeltaDecode{widths, cut, delta};
             });
    each_cut("delta", delta, "cut short", [&](const Bytes& cut) {
      return op::DeltaDecode{widths, baseline, cut};
    });
    set_.add(
        "delta/" + named("cut", "both-alike"), {"DEL-5"}, "equal, but both cut short",
        op::DeltaEncode{
            widths, {current.begin(), current.end() - 1}, {current.begin(), current.end() - 1}});
    each_cut("flags", delta_bytes(table_, {}), "only flags are missing", [&](const Bytes& cut) {
      return op::DeltaDecode{widths, baseline, cut};
    });
  }

  // Shortcuts that compare or copy bytes go wrong on what follows a record.
  void add_still_with_trailing_data() {
    const Bytes clean = record_bytes(table_, to_record(table_, pose_));
    Bytes dirty = clean;
    if (const int used = record_bits(table_) % 8; used != 0)
      dirty.back() |= static_cast<std::uint8_t>(0xFF << used);
    dirty.push_back(0xA5);
    const char* about = "nothing changes, and what follows the baseline is no part of it";
    set_.add("delta/" + named("trailing", "encode"), {"BIT-3"}, about,
             op::DeltaEncode{shaped_.widths, dirty, clean});
    set_.add("delta/" + named("trailing", "decode"), {"BIT-2", "BIT-3"}, about,
             op::DeltaDecode{shaped_.widths, dirty, delta_bytes(table_, {})});
  }

 private:
  std::string named(std::string_view kind, const std::string& detail = {}) const {
    return fmt::format("{}/{}{}{}", kind, shaped_.name, detail.empty() ? "" : "/", detail);
  }

  void add_both(const std::string& name, const std::string& about, const Pose& before,
                const Pose& after, ShapeCell cell = {}) {
    add_records(name, {}, about, to_record(table_, before), to_record(table_, after), cell);
  }

  void add_records(const std::string& name, const std::vector<Rule>& rules,
                   const std::string& about, const Record& before, const Record& after,
                   ShapeCell cell) {
    const Bytes baseline = record_bytes(table_, before);
    set_.add("delta/" + name + "/encode", rules.empty() ? std::vector{Rule("DEL-1")} : rules, about,
             op::DeltaEncode{shaped_.widths, baseline, record_bytes(table_, after)}, cell);
    set_.add(
        "delta/" + name + "/decode", rules.empty() ? std::vector{Rule("DEL-2")} : rules, about,
        op::DeltaDecode{shaped_.widths, baseline, delta_bytes(table_, make_delta(before, after))},
        cell);
  }

  VectorSet& set_;
  const ShapedTable& shaped_;
  Table table_;
  Random random_;
  Pose pose_;
};

}  // namespace

void add_delta_vectors(VectorSet& set) {
  for (const ShapedTable& table : shaped_tables()) Deltas(set, table).add_shape();
  for (const ShapedTable& table : plain_tables()) {
    Deltas deltas(set, table);
    deltas.add_changes();
    deltas.add_counts();
    deltas.add_still_with_trailing_data();
    deltas.add_truncations(table.name == "w4" || table.name == "padded");
  }
}

}  // namespace posewire::suite
