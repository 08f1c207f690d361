#include "live/client_probes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "live/client_table.hpp"
#include "live/content_hash.hpp"
#include "protocol/table_text.hpp"

namespace posewire::suite {
namespace {

using Fragments = SnapshotFeed::Fragments;
using Maker = SnapshotFeed::Maker;

// A probe cannot be judged.
struct Unprepared {
  std::string why = "a right snapshot that prepares for them was not applied";
};

class ReceiverProbes {
 public:
  ReceiverProbes(SnapshotFeed& feed, const GameTypes& types, std::uint64_t content_hash,
                 std::string why_not, LiveFindings& findings)
      : feed_(feed),
        types_(types),
        content_hash_(content_hash),
        why_not_(std::move(why_not)),
        findings_(findings),
        wire_index_(types.poses().value()),
        table_(types.by_index[wire_index_].table.value()) {}

  std::optional<Table> run() {
    probe_form();
    probe_refusals();
    const std::optional<Table> real = probe_table();
    probe_staleness();
    probe_history();
    probe_fragments();
    if (why_not_.empty()) feed_.settle(made({feed_.entities()}), 2);
    // Last, since a client that fails these may find all that follows stale.
    probe_wrapping();
    return real;
  }

 private:
  using Rules = std::initializer_list<Rule>;

  static Maker made(const Probe& probe) {
    return [probe](Tick tick) { return probe.bytes(tick); };
  }
  Probe whole(Entity entity) const {
    return {.entity = entity,
            .wire_index = wire_index_,
            .body_bits = record_bits(table_),
            .padding = padding_};
  }
  Probe delta(Entity entity, Tick baseline, std::optional<Tick> captured = std::nullopt) const {
    return {{}, entity, wire_index_, captured, baseline, kLanes, std::nullopt, padding_};
  }
  Tick prepare(const Probe& probe) {
    if (const std::optional<Tick> tick = feed_.settle(made(probe))) return *tick;
    throw Unprepared();
  }
  // A new entity with one record, and that record's tick.
  std::pair<Entity, Tick> spawn() {
    const Entity entity = feed_.new_entity();
    return {entity, prepare(whole(entity))};
  }
  bool applies(const Probe& probe) { return feed_.applies(probe.bytes(feed_.next_tick())); }
  std::optional<std::uint64_t> takes(const Maker& make, Fragments order = Fragments::in_order) {
    return feed_.takes_any(make, feed_.reserve_ticks(), order);
  }

  // Before silence is held against a rule. After a wrap, the client may find everything stale.
  void require_acknowledgements() {
    if (!is_wrapping_ && !feed_.settle(made({})))
      throw LineDown{"the client stopped acknowledging snapshots", true};
  }

  // A probe that leans on a broken rule would be blamed for it.
  void probe(const std::string& name, Rule rule, Rules leans_on,
             const std::function<std::string()>& problem) {
    const std::string id = "client/" + name;
    if (!why_not_.empty()) return findings_.skip(id, rule, why_not_);
    for (const Rule other : leans_on) {
      if (findings_.broke(other))
        return findings_.skip(id, rule, fmt::format("the client breaks {}", other.id()));
    }
    try {
      findings_.judge(id, rule, problem());
    } catch (const Unprepared& unprepared) {
      require_acknowledgements();
      findings_.skip(id, rule, unprepared.why);
    }
  }
  void must_apply(const std::string& name, Rule rule, Rules leans_on, std::string_view what,
                  const std::function<bool()>& attempt) {
    constexpr int kAttempts = 8;
    probe(name, rule, leans_on, [&] {
      for (int tried = 0; tried < kAttempts; ++tried) {
        if (attempt()) return std::string();
      }
      const std::uint64_t packet = feed_.last_packet();
      require_acknowledgements();
      return fmt::format("in {} tries it never acknowledged {}, as in packet {}", kAttempts, what,
                         packet);
    });
  }
  void must_not_apply(const std::string& name, Rule rule, Rules leans_on, std::string_view what,
                      const std::function<std::optional<std::uint64_t>()>& attempt) {
    probe(name, rule, leans_on, [&] {
      const std::optional<std::uint64_t> packet = attempt();
      return packet ? fmt::format("it acknowledged {}, in packet {}", what, *packet) : "";
    });
  }

  void probe_form() {
    must_apply("trailing-bytes", "BIT-3", {}, "a snapshot with zeros after its end",
               [&] { return applies({.padding = 8}); });
    for (const Lanes& lanes : findings_.broke("BIT-3") ? TypeLanes() : types_.lanes())
      padding_ = std::max<std::size_t>(padding_, std::max(100, values_bits(lanes) / 8 + 1));
    must_apply("removal/unknown", "RCV-4", {}, "the removal of an entity that it does not have",
               [&] { return applies({{kFirstUnknownEntity}}); });
  }

  Maker cut_short() {
    return [probe = whole(feed_.new_entity())](Tick tick) {
      Bytes bytes = probe.bytes(tick);
      bytes.resize(9);
      return bytes;
    };
  }
  Maker at_index(std::size_t index) {
    Probe probe = whole(feed_.new_entity());
    probe.wire_index = static_cast<Word>(index);
    return made(probe);
  }
  Maker no_baseline() {
    return [this, entity = feed_.new_entity()](Tick tick) {
      return delta(entity, tick - 1).bytes(tick);
    };
  }

  void probe_refusals() {
    const std::array<Maker, 3> bad = {cut_short(), at_index(100'000), no_baseline()};
    std::array<std::optional<std::uint64_t>, 3> taken;
    must_not_apply("refusal/unacknowledged", "RCV-12", {},
                   "every kind of snapshot that it must refuse, such as one cut short", [&] {
                     for (std::size_t i = 0; i < bad.size(); ++i) taken[i] = takes(bad[i]);
                     return taken[1] && taken[2] ? taken[0] : std::nullopt;
                   });
    // Before the kinds: a client that keeps a refused tick may acknowledge it later.
    must_apply("refusal/tick-unchanged", "RCV-12", {"RCV-12"},
               "a right snapshot whose tick is before that of a refused one", [&] {
                 const Tick earlier = feed_.next_tick();
                 const Bytes refused = bad.at(std::find(taken.begin(), taken.end(), std::nullopt) -
                                              taken.begin())(feed_.next_tick());
                 feed_.send(refused);
                 feed_.send(refused);
                 feed_.keep_order();
                 return feed_.applies(Probe().bytes(earlier));
               });
    must_not_apply("refusal/cut-short", "RCV-9", {"RCV-12"},
                   "a snapshot that ends inside its entry", [&] { return taken[0]; });
    must_not_apply("refusal/wire-index", "RCV-10", {"RCV-12"},
                   "an entry with the wire index 100,000", [&] { return taken[1]; });
    if (why_not_.empty() && !taken[1] && takes(at_index(types_.by_index.size()))) {
      findings_.skip("client/refusal/next-wire-index", "RCV-10",
                     "it takes the first wire index outside the registry: either the file lacks a "
                     "type, or the client's limit is one too high");
    }
    must_not_apply("refusal/no-baseline", "RCV-11", {"RCV-12"},
                   "a delta for an entity that it does not have", [&] { return taken[2]; });
    must_not_apply("refusal/no-last-bit", "RCV-9", {"RCV-12", "RCV-4"},
                   "a snapshot that lacks its final 0 bit", [&] {
                     return takes([](Tick tick) {
                       Bytes bytes = Probe{std::vector<Entity>(7, kFirstUnknownEntity)}.bytes(tick);
                       bytes.pop_back();
                       return bytes;
                     });
                   });
  }

  // A registry file is written by hand, and only the hash can vouch for it.
  void judge_wire_index(Word listed) {
    const std::string moved = fmt::format(
        "its poses have the wire index {}, and the registry's have {}", wire_index_, listed);
    if (shift_of(types_.manifest_hash, content_hash_))
      return findings_.fail("client/wire-index", "IDN-6", {moved});
    findings_.skip("client/wire-index", "IDN-6", moved + ", so the file may not be this game's");
  }

  std::optional<Table> probe_table() {
    std::optional<Table> real;
    probe("table", "NET-12", {"RCV-4", "RCV-9", "RCV-12"}, [&]() -> std::string {
      ClientPoses poses;
      // Loss may hide them once.
      for (int tried = 0; tried < 2 && !poses.table; ++tried) {
        poses = find_poses(feed_, whole(0), types_.by_index.size(), table_);
        if (!poses.table) require_acknowledgements();
      }
      if (!poses.wire_index)
        return "it reads no wire index at or near the registry's as a pose, with 25 lanes";
      const Word listed = std::exchange(wire_index_, *poses.wire_index);
      real = poses.table;
      if (!real) throw Unprepared{"its answers fit no table with widths from 4 to 10"};
      if (*real == table_ && listed != wire_index_) judge_wire_index(listed);
      if (*real == table_) return {};
      const Widths ours = widths_of(table_);
      const Widths theirs = widths_of(*real);
      const auto [expected, got] = std::ranges::mismatch(ours, theirs);
      return fmt::format(
          "it reads poses with the table {}, and the registry's is {}; slot {} has {} bits for {}",
          spelling_of(*real), spelling_of(table_), expected - ours.begin(), *got, *expected);
    });
    table_ = real.value_or(table_);
    return real;
  }

  void probe_staleness() {
    must_not_apply("stale/earlier-tick", "RCV-2", {"RCV-12"}, "a tick before its last applied one",
                   [&] {
                     const Tick unused = feed_.reserve_ticks();
                     prepare({});
                     return feed_.takes_any(made({}), unused);
                   });
    must_apply(
        "stale/same-tick", "RCV-2", {},
        "a delta for an entity that only a stale snapshot, with the last applied tick, had removed",
        [&] {
          const auto [entity, tick] = spawn();
          feed_.keep_order();
          for (int copy = 0; copy < 2; ++copy) feed_.send(Probe{{entity}}.bytes(tick));
          feed_.keep_order();
          if (applies(delta(entity, tick))) return true;
          const auto [other, other_tick] = spawn();
          if (!feed_.settle(made(delta(other, other_tick)))) throw Unprepared();
          return false;
        });
  }

  // Under one tick, so that it joins the history once at most.
  void repeat(const Probe& probe) {
    const Bytes snapshot = probe.bytes(feed_.next_tick());
    if (!feed_.applies(snapshot)) feed_.applies(snapshot);
  }

  // A delta against a record that so many copies of another capture have followed. Where loss
  // leaves the number in doubt, it errs towards `at_least` or away from it.
  Probe delta_behind(int records, bool at_least) {
    for (bool at_once = true;; at_once = false) {
      const auto [entity, tick] = spawn();
      Probe copy = whole(entity);
      copy.captured = feed_.next_tick();
      for (int i = 0; !at_once && i < records; ++i) at_least ? void(prepare(copy)) : repeat(copy);
      if (!at_once || feed_.applies_all(made(copy), records)) return delta(entity, tick, tick + 2);
    }
  }

  void probe_history() {
    must_apply("baseline/distance", "RCV-6", {}, "a delta with an age, 16 ticks from its baseline",
               [&] {
                 const auto [entity, tick] = spawn();
                 feed_.leap_to(tick + 20);
                 return applies(delta(entity, tick, tick + kMaxDistance));
               });
    must_not_apply("baseline/missing", "RCV-11", {"RCV-12"},
                   "a delta against a tick that the entity's history lacks", [&] {
                     feed_.leap_to(feed_.next_tick() + 1);
                     const Tick unused = feed_.next_tick();
                     const auto [entity, tick] = spawn();
                     return takes(made(delta(entity, unused)));
                   });
    must_not_apply("removal/history", "RCV-4", {"RCV-4", "RCV-11", "RCV-12"},
                   "a delta against a record of an entity that was removed", [&] {
                     const auto [entity, tick] = spawn();
                     prepare({{entity}});
                     return takes(made(delta(entity, tick)));
                   });
    must_apply("history/keeps-16", "RCV-7", {"RCV-2", "RCV-6"},
               "a delta against the 16th newest record",
               [&] { return applies(delta_behind(kHistoryLength - 1, false)); });
    must_not_apply("history/drops-17th", "RCV-7", {"RCV-6", "RCV-11", "RCV-12"},
                   "a delta against the 17th newest record, repeats included",
                   [&] { return takes(made(delta_behind(kHistoryLength, true))); });
    must_not_apply("refusal/varint", "RCV-9", {"RCV-12"},
                   "a varint whose fifth group is above 0x0F", [&] {
                     return takes([](Tick tick) {
                       Bytes bytes = Probe{{0x101F0000}}.bytes(tick);
                       bytes[8] |= 0x20;
                       return bytes;
                     });
                   });
  }

  void probe_fragments() {
    Probe large{std::vector<Entity>(382)};  // 1,198 bytes, which the usual budget allows
    std::iota(large.removals.begin(), large.removals.end(), kFirstUnknownEntity);
    must_apply("fragments/in-order", "NET-3", {"RCV-4"}, "a snapshot in two fragments",
               [&] { return feed_.applies(large.bytes(feed_.next_tick())); });
    must_apply("fragments/reversed", "NET-3", {"RCV-4", "NET-3"},
               "a snapshot whose second fragment came first",
               [&] { return feed_.applies(large.bytes(feed_.next_tick()), Fragments::reversed); });
    must_not_apply(
        "fragments/incomplete", "NET-3", {"RCV-12"}, "a snapshot whose second fragment never came",
        [&] { return takes(made({.padding = kMaxFragmentBytes}), Fragments::first_alone); });
  }

  void probe_wrapping() {
    is_wrapping_ = true;
    for (const auto& [name, edge] :
         {std::pair("2^31", Tick{0x80000000}), std::pair("2^32", Tick{0})}) {
      std::optional<Tick> before;
      must_apply(edge == 0 ? "wrap/zero" : "wrap/signed", "RCV-3", {"RCV-3"},
                 fmt::format("a tick just past {}, after one just below", name), [&, first = edge] {
                   if (!before) {
                     feed_.keep_order();  // or a late snapshot would be new again
                     feed_.leap_to(first - 256);
                     before = prepare({});
                     feed_.leap_to(first);
                   }
                   return applies({});
                 });
    }
    must_not_apply("wrap/stale", "RCV-3", {"RCV-2", "RCV-3", "RCV-12"},
                   "a tick just below 2^32, after one just past 0",
                   [&] { return feed_.takes_any(made({}), 0xFFFFFFF0); });
    must_not_apply(
        "wrap/half-way", "RCV-3", {"RCV-2", "RCV-3", "RCV-12"},
        "a tick exactly 2^31 from its last applied one", [&] {
          feed_.leap_to(0x10000);  // so that the tick opposite is one that was never sent
          const Tick opposite = prepare({}) + 0x80000000;
          feed_.send(Probe().bytes(opposite));
          const std::uint64_t packet = feed_.last_packet();
          // The ticks after it are stale too, unless it was applied.
          return feed_.takes_any(made({}), opposite) ? std::optional(packet) : std::nullopt;
        });
  }

  SnapshotFeed& feed_;
  const GameTypes& types_;
  std::uint64_t content_hash_;
  std::string why_not_;
  LiveFindings& findings_;
  Word wire_index_;
  Table table_;
  std::size_t padding_ = 0;
  bool is_wrapping_ = false;
};

}  // namespace

std::optional<Table> probe_receiver(SnapshotFeed& feed, const GameTypes& types,
                                    std::uint64_t content_hash, const std::string& why_not,
                                    LiveFindings& findings) {
  return ReceiverProbes(feed, types, content_hash, why_not, findings).run();
}

}  // namespace posewire::suite
