#include <fmt/format.h>

#include <set>

#include "cases/samples.hpp"

#include "cases/snapshot_writer.hpp"
#include "vectors/shapes.hpp"

namespace posewire::suite {
namespace {

using Snapshots = std::vector<SnapshotWriter>;

class Receptions {
 public:
  Receptions(VectorSet& set, Widths widths, std::vector<std::string> names)
      : set_(set),
        request_(op::Receive{std::move(widths), std::move(names), {}}),
        replicator_(replicator_of(request_.widths, request_.names)) {}

  void add_layout() {
    add("none", "RCV-1", "a snapshot may be empty", {at(1), at(2).whole(1, a()), at(3)});
    add("remove-and-add", "RCV-1", "removals come before entries",
        {at(1).whole(1, a()), at(2).remove(1).whole(1, b())});
    add("several", "RCV-1", "poses are listed by ascending unsigned entity",
        {at(1).whole(0x80000000, a()).whole(10, b()).whole(9, record(2)), at(2).whole(9, a())});
    for (const Tick tick : {0U, 1U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU}) {
      add(fmt::format("first-tick/{:x}", tick), "RCV-1", "the first snapshot may have any tick",
          {at(tick).whole(1, a())});
    }
    SnapshotWriter large = at(1);
    for (Entity entity = 1; entity <= 30; ++entity) large.whole(entity, record(entity));
    add("large", "RCV-1", "the sender's budget does not bind a receiver", {large});
    SnapshotWriter crowd = at(1);
    for (Entity entity = 1; entity <= 300; ++entity) crowd.whole(entity, record(entity));
    add("crowd", "RCV-1", "more entities than a byte can count", {crowd});
    SnapshotWriter exodus = at(2);
    for (Entity entity = 1; entity <= 622; ++entity) exodus.remove(entity);
    add("remove/many", "RCV-4", "as many removals as a sender can list",
        {at(1).whole(1, a()).whole(622, b()).whole(623, a()), exodus});
  }

  void add_ticks() {
    const auto pair = [&](const std::string& name, Rule rule, const char* about, Tick first,
                          Tick second) {
      add(name, rule, about,
          {at(first).whole(1, a()), at(second).whole(1, b()), at(first + 2).whole(2, a())});
    };
    pair("tick/next", "RCV-2", "one tick later", 100, 101);
    pair("tick/same", "RCV-2", "the same tick is stale", 100, 100);
    pair("tick/earlier", "RCV-2", "one tick earlier is stale", 100, 99);
    pair("tick/same-zero", "RCV-2", "tick 0 is a tick like any other", 0, 0);
    for (const Tick tick : {0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU})
      pair(fmt::format("tick/same-{:x}", tick), "RCV-2", "no tick can stand for none", tick, tick);
    pair("tick/wraps", "RCV-3", "0 is after the last word", 0xFFFFFFFF, 0);
    pair("tick/wraps-back", "RCV-3", "the last word is before 0", 0, 0xFFFFFFFF);
    pair("tick/crosses-sign", "RCV-2", "ticks are not signed numbers", 0x7FFFFFFF, 0x80000000);
    pair("tick/farthest", "RCV-3", "2^31 - 1 ahead is later", 100, 100 + 0x7FFFFFFFU);
    pair("tick/half-range", "RCV-3", "2^31 ahead is stale", 100, 100 + 0x80000000U);
    pair("tick/half-range-back", "RCV-3", "2^31 behind is stale", 0x80000064, 100);
    add("stale/keeps-last-tick", "RCV-2", "a stale tick does not become the last",
        {at(10).whole(1, a()), at(5), at(7).whole(1, b())});
    add("stale/empty-counts", "RCV-2", "an empty snapshot moves the last tick",
        {at(1).whole(1, a()), at(5), at(3).whole(1, b())});
    add("stale/removal", "RCV-2", "a stale removal does nothing",
        {at(10).whole(1, a()), at(9).remove(1)});
    add("stale/no-history", "RCV-11", "a stale record does not join the history",
        {at(10).whole(1, a()), at(9).whole(1, b()), at(11).delta(1, 2, change())});
    add("stale/bad-entry", "RCV-2", "nothing past a stale tick is read",
        {at(10).whole(1, a()), at(9).use_wire_index(77).delta(5, 1, change())});
    for (const std::size_t size : {3, 4}) {
      Bytes stub = at(9).bytes();
      stub.resize(size);
      add_bytes(fmt::format("stale/{}-bytes", size), size == 4 ? Rule("RCV-2") : Rule("RCV-9"),
                "four bytes hold a tick, and three do not", {at(10).bytes(), stub});
    }
  }

  void add_entities() {
    add("remove/known", "RCV-4", "one entity goes, and one stays",
        {at(1).whole(1, a()).whole(2, b()), at(2).remove(1)});
    add("remove/unknown", "RCV-4", "an unknown entity, and one twice",
        {at(1).whole(1, a()), at(2).remove(7), at(3).remove(1).remove(1), at(4).remove(1)});
    add("remove/history", "RCV-4", "the history goes too",
        {at(1).whole(1, a()), at(2).remove(1), at(3).delta(1, 2, change())});
    add("remove/history-at-once", "RCV-4", "the history goes before the entries are read",
        {at(1).whole(1, a()), at(2).remove(1).delta(1, 1, change())});
    add("remove/history-after-return", "RCV-4", "a new entity with an old number starts afresh",
        {at(1).whole(1, a()), at(2).remove(1), at(3).whole(1, b()), at(4).delta(1, 3, change())});
    add("remove/other-history", "RCV-6", "other histories stay",
        {at(1).whole(1, a()).whole(2, b()), at(2).remove(1), at(3).delta(2, 2, change())});
    add("entity/zero", "RCV-5", "entity 0 is an entity",
        {at(1).whole(0, a()), at(2).delta(0, 1, change()), at(3).remove(0)});
    add("entity/high-bits", "RCV-4", "entities that differ only in their top byte are different",
        {at(1).whole(1, a()).whole(0x1000001, b()), at(2).remove(0x1000001)});
    add("entity/twice", "RCV-5", "the later entry wins", {at(1).whole(1, a()).whole(1, b())});
    add("entity/older-capture", "RCV-5", "arrival decides, not capture",
        {at(10).whole(1, a()), at(11).whole(1, b(), 5)});
    Record high = a();
    high[0] = 200;
    add("entity/high-count", "RCV-1", "a count above 24 is lowered in the pose",
        {at(1).whole(1, high), at(2).delta(1, 1, change())});
  }

  void add_baselines() {
    for (Word distance = 1; distance <= kMaxDistance; ++distance) {
      add(fmt::format("distance/{}", distance), "RCV-6",
          "a baseline this far back, with a newer record between",
          {at(100).whole(1, a()), at(100 + distance).whole(1, b()).delta(1, distance, change())});
    }
    add("distance/too-near", "RCV-11", "no record has the tick after the baseline's",
        {at(100).whole(1, a()), at(105).delta(1, 4, change())});
    add("distance/too-far", "RCV-11", "no record has the tick before the baseline's",
        {at(100).whole(1, a()), at(105).delta(1, 6, change())});
    add("distance/16-apart", "RCV-11", "a record 16 ticks older is not the one wanted",
        {at(100).whole(1, a()), at(117).delta(1, 1, change())});
    add("distance/wraps", "RCV-6", "the baseline is from before the wrap",
        {at(0xFFFFFFFE).whole(1, a()), at(1).delta(1, 3, change())});
    add("age/baseline", "RCV-6", "a record is filed under its capture tick",
        {at(100).whole(1, a(), 3), at(101).delta(1, 4, change())});
    add("age/not-arrival", "RCV-11", "and not under its snapshot's tick",
        {at(100).whole(1, a(), 3), at(101).delta(1, 1, change())});
    add("age/delta", "RCV-6", "the distance counts from the capture tick",
        {at(100).whole(1, a()), at(104).whole(1, b()), at(105).delta(1, 1, change(), 4)});
    add("age/zero", "RCV-6", "an age of 0 is no age",
        {at(100).whole(1, a(), 0), at(101).delta(1, 1, change(), 0)});
    add("age/wraps", "RCV-6", "captured before the wrap",
        {at(2).whole(1, a(), 5), at(3).delta(1, 6, change())});
    add("age/largest", "RCV-6", "the largest age wraps to the next tick",
        {at(100).whole(1, a(), 0xFFFFFFFF), at(102).delta(1, 1, change())});
    add("age/old-baseline", "RCV-6", "the history has no time limit",
        {at(100).whole(1, a()), at(1100).whole(1, b()), at(1101).delta(1, 1, change(), 1000)});
    add("age/beyond-16-bits", "RCV-6", "an age takes all of a word",
        {at(100).whole(1, a(), 0x10000), at(101).delta(1, 1, change(), 0x10000)});
    add("age/beyond-16-bits-differs", "RCV-11", "a record 2^16 ticks older is not the one wanted",
        {at(100).whole(1, a(), 0x10000), at(101).delta(1, 1, change())});
    add("chain", "RCV-6", "a rebuilt record is a baseline too",
        {at(1).whole(1, a()), at(2).delta(1, 1, change()), at(3).delta(1, 1, change(9)),
         at(4).delta(1, 2, Delta())});
    add("same-snapshot", "RCV-6", "the baseline arrives in the same snapshot",
        {at(10).whole(1, a(), 1).delta(1, 1, change())});
    add("missing/first", "RCV-11", "a delta for an unknown entity", {at(1).delta(1, 1, change())});
    add("missing/other-entity", "RCV-11", "only another entity has that tick",
        {at(1).whole(2, a()), at(2).delta(1, 1, change())});
    add("missing/tick-zero", "RCV-11", "empty places in a history do not hold tick 0",
        {at(2).whole(1, a()), at(3).delta(1, 3, change())});
    add("missing/all-replaced", "RCV-11",
        "even a delta that replaces every lane needs its baseline",
        {at(1).delta(1, 1, make_delta({}, a()))});
    add("missing/ends-the-list", "RCV-11", "nothing is fed after a refusal",
        {at(1).delta(1, 1, change()), at(2).whole(1, a())});
  }

  void add_history() {
    for (const Word later : {15U, 16U}) {
      const char* about = later == 15 ? "the baseline is the 16th record back"
                                      : "the baseline is the 17th record back";
      Snapshots by_tick = {at(100).whole(1, a())};
      SnapshotWriter repeats = at(101);
      SnapshotWriter others = at(101);
      for (Word i = 1; i <= later; ++i) {
        by_tick.push_back(at(100 + 2 * i).whole(1, record(i)));
        repeats.whole(1, b());
        others.whole(1 + i, b());
      }
      by_tick.push_back(at(140).delta(1, 1, change(), 39));
      add(fmt::format("history/{}-later", later), "RCV-7", about, by_tick);
      add(fmt::format("history/{}-repeats", later), "RCV-7", about,
          {at(100).whole(1, a()), repeats, at(102).delta(1, 2, change())});
      if (later == 16)
        add("history/per-entity", "RCV-6", "other entities' records push nothing out",
            {at(100).whole(1, a()), others, at(102).delta(1, 2, change())});
    }
    SnapshotWriter older = at(101);
    for (Word age = 2; age <= 17; ++age) older.whole(1, b(), age);
    add("history/by-arrival", "RCV-7", "the first to arrive goes, though it was captured last",
        {at(100).whole(1, a()), older, at(102).delta(1, 2, change())});
    SnapshotWriter chain = at(1000).whole(1, a(), 300);
    for (Word number = 1; number <= 300; ++number) {
      Delta delta;
      delta[1 + number % kSlots] = number;
      chain.delta(1, std::min<Word>(number, kMaxDistance), delta, 300 - number);
    }
    add("history/long-lived", "RCV-7", "more records for one entity than a byte can count",
        {chain});
    add("history/16-ticks-apart", "RCV-6", "records 16 ticks apart do not share a place",
        {at(100).whole(1, a()), at(116).whole(1, b()), at(117).delta(1, 1, change(), 16)});
    add("repeat/oldest", "RCV-8", "two records have the wanted tick",
        {at(100).whole(1, a()), at(101).whole(1, b(), 1), at(102).delta(1, 2, change())});
    for (const Word fill : {13U, 15U}) {
      SnapshotWriter wrapped = at(99);
      for (Word i = 0; i < 15; ++i) wrapped.whole(1, record(3));
      SnapshotWriter filling = at(101).whole(1, b(), 1);
      for (Word i = 0; i < fill; ++i) filling.whole(1, record(4));
      add(fmt::format("repeat/then-{}", fill), "RCV-7",
          "the older of two is the baseline until it is pushed out, wherever a ring would hold it",
          {wrapped, at(100).whole(1, a()), filling, at(102).delta(1, 2, change())});
    }
  }

  void add_truncations() {
    const Bytes first = at(1).whole(300, a()).bytes();
    const Bytes whole = at(2).remove(20000).delta(300, 1, change(), 0).whole(2, b(), 200).bytes();
    for (std::size_t size = 0; size <= whole.size(); ++size) {
      add_bytes(fmt::format("cut/{}", size), size < whole.size() ? Rule("RCV-9") : Rule("RCV-1"),
                "a snapshot with every kind of field, cut at each byte",
                {first, {whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size)}});
    }
    SnapshotWriter removals = at(1);
    for (Entity entity = 1; entity <= 7; ++entity) removals.remove(entity);
    Bytes bytes = removals.bytes();  // 97 bits
    add_bytes("cut/final-bit-there", "RCV-1", "the final 0 bit is alone in its byte", {bytes});
    bytes.pop_back();
    add_bytes("cut/final-bit", "RCV-9", "only the final 0 bit is missing", {bytes});
  }

  void add_wire_indices(const std::string& registry) {
    const auto types = static_cast<Word>(request_.names.size() + 1);
    for (const Word index :
         std::set<Word>{0, replicator_.wire_index, replicator_.wire_index + 256,
                        replicator_.wire_index + 0x10000, replicator_.wire_index + 0x80000000,
                        types - 1, types, 0xFFFFFFFF}) {
      const bool right = index == replicator_.wire_index;
      add(fmt::format("wire-index/{}/{}", registry, index), right ? Rule("RCV-1") : Rule("RCV-10"),
          right           ? "the poses' wire index"
          : index < types ? "another type's wire index"
                          : "outside the registry",
          {at(1).use_wire_index(index).whole(1, a())});
    }
  }

  void add_plain(const std::string& table) {
    add("table/" + table, "RCV-6", "a record and a delta under this table",
        {at(1).whole(1, a()), at(2).delta(1, 1, change())});
  }

 private:
  SnapshotWriter at(Tick tick) const { return {replicator_, tick}; }
  Record a() const { return record(100); }
  Record b() const { return record(101); }
  Record record(Word number) const {
    Random random("received record", number);
    return to_record(replicator_.table, distinct_pose(random));
  }
  Delta change(int lane = 3) const {
    Delta delta;
    delta[lane] = record(102)[lane];
    return delta;
  }

  void add(const std::string& name, Rule rule, const char* about, const Snapshots& snapshots) {
    std::vector<Bytes> bytes;
    for (const SnapshotWriter& snapshot : snapshots) bytes.push_back(snapshot.bytes());
    add_bytes(name, rule, about, bytes);
  }
  void add_bytes(const std::string& name, Rule rule, const char* about,
                 std::vector<Bytes> snapshots) {
    request_.snapshots = std::move(snapshots);
    set_.add("snapshot/receive/" + name, {rule}, about, request_);
  }

  VectorSet& set_;
  op::Receive request_;
  Replicator replicator_;
};

}  // namespace

void add_receiver_vectors(VectorSet& set) {
  Receptions receptions(set, Widths(kSlots, 4), {});
  receptions.add_layout();
  receptions.add_ticks();
  receptions.add_entities();
  receptions.add_baselines();
  receptions.add_history();
  receptions.add_truncations();
  receptions.add_wire_indices("alone");
  Receptions(set, {}, {"a", "Game.Health", "Caf\u00E9"}).add_wire_indices("among-three");
  Receptions(set, {8, 6}, two_hundred_names()).add_wire_indices("among-200");
  Receptions(set, {}, names_before({}, 300)).add_wire_indices("after-300");
  for (const ShapedTable& table : plain_tables())
    Receptions(set, table.widths, {}).add_plain(table.name);
}

}  // namespace posewire::suite
