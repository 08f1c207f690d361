#include <fmt/format.h>

#include "cases/edges.hpp"
#include "cases/samples.hpp"
#include "cases/snapshot_writer.hpp"

namespace posewire::suite {
namespace {

class ReceiverEdges {
 public:
  EdgeCases all() {
    for (const int bits : kLowBits) {
      add_entities(bits);
      add_ticks(bits);
      add_wire_index(bits);
    }
    add_varint_edges();
    return std::move(cases_);
  }

 private:
  static SnapshotWriter at(Tick tick) { return {Replicator(), tick}; }
  static Record marked(Word mark) { return {kSlots, mark, mark + 1}; }
  static Delta change() { return {std::nullopt, std::nullopt, 7}; }

  void add(const std::string& name, Rule rule, const char* about,
           const std::vector<SnapshotWriter>& snapshots,
           const std::vector<std::string>& names = {}) {
    op::Receive request{{}, names};
    for (const SnapshotWriter& each : snapshots) request.snapshots.push_back(each.bytes());
    cases_.add("snapshot/receive/" + name, {rule}, about, request);
  }

  void add_entities(int bits) {
    const Entity twin = 5 + (1U << bits);
    add(fmt::format("low-bits/entities-{}", bits), "RCV-6",
        "entities that agree in their low bits are apart",
        {at(1).whole(twin, marked(10)).whole(5, marked(20)),
         at(2).delta(twin, 1, change()).delta(5, 1, {}), at(3).remove(twin),
         at(4).remove(twin).delta(5, 2, change()), at(5).delta(twin, 1, {})});
  }

  void add_ticks(int bits) {
    const Tick later = 9 + (1U << bits);
    add(fmt::format("low-bits/ticks-{}", bits), "RCV-6",
        "ticks that agree in their low bits are apart",
        {at(9).whole(1, marked(10)), at(later).whole(1, marked(20)),
         at(later + 1).delta(1, 1, change()), at(later + 2).delta(1, 2, change(), later - 9),
         at(12).whole(1, marked(30)), at(later + 2 + (1U << (bits - 1))).whole(1, marked(40))});
    add(fmt::format("low-bits/baseline-{}", bits), "RCV-11",
        "only the low bits of the wanted tick are held",
        {at(9).whole(1, marked(10)), at(later + 1).delta(1, 1, {})});
  }

  void add_wire_index(int bits) {
    add(fmt::format("low-bits/wire-index-{}", bits), "RCV-10",
        "only the low bits are the poses' index",
        {at(1).use_wire_index(1U << bits).whole(1, marked(10))});
  }

  void add_varint_edges() {
    SnapshotWriter arrivals = at(1);
    SnapshotWriter changes = at(2);
    SnapshotWriter removals = at(3);
    for (const Word edge : kVarintEdges) {
      for (const Word value : {edge - 1, edge}) {
        arrivals.whole(value, marked(value));
        changes.delta(value, 1, change());
        add(fmt::format("varint-edge/age-{}", value), "RCV-6", "an age beside a varint's edge",
            {at(1).whole(1, marked(10), value), at(2).delta(1, 1, change(), value)});
      }
      removals.remove(edge);
    }
    add("varint-edge/entities", "RCV-4", "entities on both sides of each varint's edge",
        {arrivals, changes, removals});
    for (const Word index : {127U, 128U, 255U, 256U}) {
      add(fmt::format("varint-edge/wire-index-{}", index), "RCV-1",
          "the poses have this wire index", {at(1).use_wire_index(index).whole(1, marked(10))},
          names_before({}, index));
    }
  }

  EdgeCases cases_;
};

}  // namespace

EdgeCases receiver_edges() { return ReceiverEdges().all(); }

}  // namespace posewire::suite
